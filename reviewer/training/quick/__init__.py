"""Fits quick models on the shipped encoder, with NumPy alone."""
