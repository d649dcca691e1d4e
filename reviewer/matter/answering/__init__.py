"""A contract's answers in a matter: what is proposed, and what the lawyer has said of it."""
