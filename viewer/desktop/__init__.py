"""Settings, file association and the user's editor."""
