"""The grid of a whole matter, and the dialogs that arrange it."""
