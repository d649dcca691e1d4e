"""Trains a clause finder: the filter, the transformer and the last stage."""
