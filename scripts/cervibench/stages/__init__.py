"""Per-image stages: one module each, so that editing one rebuilds only its own files."""
