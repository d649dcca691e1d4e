"""Shows a Document with highlights on it. Knows nothing of matters."""
