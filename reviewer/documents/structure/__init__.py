"""Finds sections, cross-references, defined terms and blanks in a contract's text."""
