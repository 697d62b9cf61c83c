"""Settings, About, and the offer to open .log files."""
