#!/usr/bin/env python
"""The `lifeserver` command, for use from a checkout."""

from lifeserver.cli import main

if __name__ == "__main__":
    main()
