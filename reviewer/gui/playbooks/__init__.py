"""Choosing, editing, importing and exporting playbooks, and the verdicts on their positions."""
