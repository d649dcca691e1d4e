"""The Compare screen: one clause type across the matter."""
