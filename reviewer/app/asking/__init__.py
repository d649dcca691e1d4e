"""Embeds a matter's contracts, and ranks their passages."""
