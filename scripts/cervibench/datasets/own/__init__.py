"""The ways in for a user's own data."""
