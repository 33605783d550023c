"""Splitting, fitting, scoring and statistics."""
