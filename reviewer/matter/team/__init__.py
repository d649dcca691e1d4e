"""Sharing a matter among lawyers: assigning, share files, merging and checking."""
