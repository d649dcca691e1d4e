"""Trains, calibrates and tests models that label texts. Only `generative` imports torch."""
