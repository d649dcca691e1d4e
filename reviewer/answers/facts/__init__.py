"""Works out a contract's title, dates, term and governing law."""
