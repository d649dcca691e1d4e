"""The SQLite file that holds documents, findings, decisions and their history."""
