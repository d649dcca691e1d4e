"""Full-text search of a matter."""
