"""Examples in, a model folder out. The only package that imports torch or transformers."""
