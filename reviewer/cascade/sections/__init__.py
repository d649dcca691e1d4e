"""Runs the section classifier, which names a section or a paragraph from its words."""
