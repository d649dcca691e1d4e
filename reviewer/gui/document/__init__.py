"""The Document screen: the page, the list of clauses and the card."""
