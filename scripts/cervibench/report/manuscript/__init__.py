"""The tables, figures and paragraphs that go into a manuscript."""
