"""Tables, figures and pages for reading."""
