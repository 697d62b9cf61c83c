"""The code around the selected frame."""
