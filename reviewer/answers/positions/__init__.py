"""A playbook's positions: what is acceptable, whether a contract meets it, and what wording to propose."""
