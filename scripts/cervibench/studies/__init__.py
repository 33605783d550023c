"""The five papers. Each has its `methods`, its own `protocol` and its `outputs`."""
