"""The changes in a new draft: their list, and the redline export."""
