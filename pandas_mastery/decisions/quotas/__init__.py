"""Decisions that need a pass in so many subtests: the rows that they read, and their tables."""
