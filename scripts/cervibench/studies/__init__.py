"""The papers, a folder each. Start at a folder's `study.py`, which lists the paper's steps in the paper's order."""
