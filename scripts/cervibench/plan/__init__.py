"""What to build, worked out from the settings. Imported on every start, so it loads no numerical library."""
