"""Takes files from bytes to findings, for the window and the command line."""
