"""Works out what each screen shows, with no Qt."""
