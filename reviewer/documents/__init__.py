"""A file becomes a Document: its text, its sections, and where each character sits."""
