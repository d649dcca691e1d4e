"""The Export command, its dialog and its progress."""
