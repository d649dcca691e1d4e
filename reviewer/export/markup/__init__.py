"""Sends proposed wording to the other side: as tracked changes in their Word file, or as an issues list."""
