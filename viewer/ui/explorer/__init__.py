"""The template explorer."""
