"""The analysis as text, Markdown or JSON."""
