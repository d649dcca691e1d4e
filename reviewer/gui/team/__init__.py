"""The Team menu: assigning, sending shares, merging, disagreements and checking."""
