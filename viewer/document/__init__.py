"""An open log or job, kept current as it loads and grows."""
