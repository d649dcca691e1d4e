"""Finds the words of a PDF that a person cannot see."""
