"""The Summary at the top of the right-hand pane."""
