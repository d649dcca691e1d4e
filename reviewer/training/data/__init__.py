"""Reads and checks examples: marked contracts, tables and plain texts. It imports no torch."""
