"""Rewriting rules. Each yields other spellings of a name that it fits, and nothing for any other name."""
