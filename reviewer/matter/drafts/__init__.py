"""Compares drafts of a contract, and carries decisions from one to the next."""
