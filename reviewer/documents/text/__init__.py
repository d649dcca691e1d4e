"""Reads text files, web pages and SEC filings."""
