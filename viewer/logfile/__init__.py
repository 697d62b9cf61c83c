"""Bytes to lines: opening, the block index, pattern scans, following."""
