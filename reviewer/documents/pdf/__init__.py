"""Reads and draws PDFs. Everything here loads PyMuPDF, and so belongs in a child process."""
