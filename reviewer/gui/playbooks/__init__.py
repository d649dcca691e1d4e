"""Choosing, editing, importing and exporting playbooks."""
