"""Traces to problems: own or library code, folds, grouping, likely cause, merged tree."""
