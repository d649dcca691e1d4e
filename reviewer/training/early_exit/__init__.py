"""Builds the early exits of the shipped clause finder, by imitating its own network."""
