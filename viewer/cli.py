"""The command line."""

import argparse

from viewer import __version__


def main() -> int:
    parser = argparse.ArgumentParser(prog="stackfold")
    parser.add_argument("--version", action="version", version=f"Stackfold {__version__}")
    parser.parse_args()
    return 0
