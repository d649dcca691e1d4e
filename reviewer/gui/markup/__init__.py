"""Proposing wording to the other side, and showing what is proposed."""
