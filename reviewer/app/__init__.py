"""The use cases, their background jobs and their child processes."""
