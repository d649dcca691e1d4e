"""Causal language models trained on `text <|label|> label`."""
