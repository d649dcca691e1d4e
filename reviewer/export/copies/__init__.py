"""Writes annotated copies of PDF and Word contracts, for our side or the other."""
