"""Builds the shipped clause finder's fast scorer, which imitates its network with less work."""
