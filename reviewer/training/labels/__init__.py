"""Labelled texts, and all that is done with them without a language model. Nothing here imports torch."""
