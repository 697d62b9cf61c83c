"""From a log's lines to the rows on screen, without Qt.

Rows are never numbered or counted. A view keeps the row at its top and walks from there, so the whole file, a filter,
folded traces and word wrap all cost only what is on screen.
"""
