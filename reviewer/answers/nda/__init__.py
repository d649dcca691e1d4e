"""Answers ContractNLI’s 17 questions about an NDA."""
