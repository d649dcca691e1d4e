"""Pure functions from a Document and its findings to clauses, parties and answers."""
