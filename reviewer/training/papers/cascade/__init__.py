"""The cascade of Li, Guha and Nyarko (ICAIL 2023)."""
