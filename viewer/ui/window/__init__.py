"""The main window, in small parts."""
