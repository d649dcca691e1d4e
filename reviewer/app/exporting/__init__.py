"""Gathers what an export needs from a matter, and runs it in child processes."""
