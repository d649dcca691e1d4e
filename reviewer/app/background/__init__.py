"""Threads and child processes that keep work off the window's thread."""
