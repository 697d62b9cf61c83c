"""What the desktop layer raises."""


class DesktopError(Exception):
    """`str()` is one plain sentence for the user."""
