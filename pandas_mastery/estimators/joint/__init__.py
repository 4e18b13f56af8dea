"""Subtests keep their own true scores and errors, and are joined by one common factor."""
