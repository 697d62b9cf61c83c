"""One window for each user: logs that other launches and the system send to it."""
