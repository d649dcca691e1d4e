"""Working as a team: sending shares, merging what comes back, and checking it."""
