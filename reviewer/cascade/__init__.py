"""Chunk, filter, classify, calibrate. Loads and runs models."""
