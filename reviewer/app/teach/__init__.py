"""Gathers examples and trains models, for the wizard and `reviewer train`."""
