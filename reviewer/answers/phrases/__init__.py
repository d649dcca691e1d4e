"""Reads the dates, periods and places in a few words of a contract, and splits text into sentences."""
