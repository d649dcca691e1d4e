"""Widgets, dialogs, colours and words that several screens share."""
