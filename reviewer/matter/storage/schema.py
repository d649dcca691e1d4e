"""A matter's tables, and how those of each earlier format become them."""

APPLICATION_ID = int.from_bytes(b"RVWR")
FORMAT = 3
# Raise it when a summary, the grid's cache, Compare's passages or the search index would come out
# differently. `Readings.finish_upgrade` then rebuilds each document's, and until then the old ones are read.
DERIVED_VERSION = 1
INDEX_CHANGED_IN = 1  # The last DERIVED_VERSION that changed the search index, which is the slowest part.
PARAGRAPHS = "fts5(words, folded, place UNINDEXED, tokenize = 'unicode61 remove_diacritics 2')"
_EMBEDDINGS = """CREATE TABLE embeddings (  -- See search/embedding_store.py.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document TEXT NOT NULL UNIQUE REFERENCES texts ON DELETE CASCADE,
    basis TEXT NOT NULL,
    body BLOB NOT NULL
)"""

# Every BLOB passes through its document's RecordCipher, so that a protected file leaves nothing readable.
# The large ones have tables of their own, so that listing the files reads none of them.
TABLES = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE documents (
    hash TEXT PRIMARY KEY,
    lock TEXT,
    summary BLOB,
    place BLOB,
    conclusions BLOB,
    proposals BLOB,  -- See proposals.py.
    reader INTEGER NOT NULL DEFAULT 0,  -- The READER_VERSION that made its text.
    derived INTEGER NOT NULL DEFAULT 0  -- The DERIVED_VERSION of its cached records.
);
CREATE TABLE holdings (  -- See grid_cache.py.
    document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    counts BLOB NOT NULL,
    facts BLOB NOT NULL,
    words BLOB NOT NULL,
    answers BLOB
);
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document TEXT REFERENCES documents,
    about TEXT NOT NULL
);
CREATE TABLE texts (document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE, body BLOB NOT NULL);
CREATE TABLE scans (document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE, body BLOB NOT NULL);
CREATE TABLE decisions (
    document TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    key TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (document, key)
);
CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document TEXT REFERENCES documents ON DELETE CASCADE,  -- None for a change to the matter's setup.
    body BLOB NOT NULL
);
CREATE TABLE steps (
    entry INTEGER PRIMARY KEY REFERENCES history ON DELETE CASCADE,
    undone INTEGER NOT NULL,
    step INTEGER NOT NULL  -- Shared by the entries of a bulk decision.
);
CREATE TABLE instances (  -- See highlights_by_type.py.
    document TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    clause TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (document, clause)
);
CREATE TABLE drafts (
    document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    earlier TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    carried INTEGER NOT NULL
);
CREATE TABLE indexed (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    document TEXT NOT NULL UNIQUE REFERENCES documents ON DELETE CASCADE
);
{_EMBEDDINGS};
CREATE VIRTUAL TABLE paragraphs USING {PARAGRAPHS};
CREATE INDEX instances_by_clause ON instances (clause);
CREATE INDEX steps_by_number ON steps (step);
CREATE INDEX files_by_document ON files (document);
CREATE INDEX history_by_document ON history (document);
CREATE INDEX steps_by_state ON steps (undone, entry);
CREATE TRIGGER history_is_not_rewritten BEFORE UPDATE ON history
BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;
COMMIT;
"""

# By format: the statements that make it the next. They all run in one transaction, after a backup.
MIGRATIONS: dict[int, tuple[str, ...]] = {
    1: (),  # Summaries and scans may now hold tags. Those without are tagged when the matter is open.
    2: (
        "ALTER TABLE documents ADD COLUMN reader INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE documents ADD COLUMN derived INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE documents RENAME COLUMN verdicts TO conclusions",
        "ALTER TABLE documents ADD COLUMN proposals BLOB",
        "ALTER TABLE holdings ADD COLUMN answers BLOB",
        _EMBEDDINGS,
    ),
}
