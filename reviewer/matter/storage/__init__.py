"""The SQLite file: its tables, encryption, caches, history, backups and synced copies."""
