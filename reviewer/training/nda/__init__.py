"""Trains the model that answers the questions about an NDA."""
