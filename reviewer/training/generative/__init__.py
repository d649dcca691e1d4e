"""Causal language models taught on `text <|label|> label`."""
