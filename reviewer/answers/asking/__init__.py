"""Finds the passages that answer a question in plain words."""
