"""From files as they are delivered to a checked table of samples."""
