"""Trains the default model that tags whole documents."""
