"""Turns a page's words into rows and paragraphs, in reading order."""
