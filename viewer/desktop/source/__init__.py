"""From a path in a log, which is untrusted and from another machine, to a file here."""
