"""Runs the models that tag whole documents."""
