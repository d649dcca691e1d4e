"""LexGPT: pre-training a language model, and a classifier that writes its label as words."""
