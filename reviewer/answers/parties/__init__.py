"""Finds who a contract's parties are, and what it calls them."""
