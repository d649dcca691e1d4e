"""Trains the section classifier."""
