"""Saved models: making them, their file format, and scoring new images with them."""
