"""Lines to traces: cue scan, line cleaning, streams and formats."""
