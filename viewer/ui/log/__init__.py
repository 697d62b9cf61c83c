"""The log pane: the text itself, with search, filter, marks and following."""
