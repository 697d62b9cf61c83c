"""The bundle's entry point."""

import sys

from viewer.cli import main

sys.exit(main())
