"""Frame syntaxes that several formats share."""
