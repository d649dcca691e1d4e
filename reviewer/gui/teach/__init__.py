"""Teaching a model, and the library of those that have been taught."""
