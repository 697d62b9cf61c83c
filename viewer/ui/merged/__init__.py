"""The merged stacks pane."""
