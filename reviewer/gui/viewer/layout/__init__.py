"""Lays a PDF's pages or a Word file's paragraphs out for the viewer."""
