"""Opens, backs up and restores matters, and keeps track of their originals."""
