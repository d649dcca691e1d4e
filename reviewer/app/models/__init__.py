"""Stores, loads, runs and evaluates models."""
