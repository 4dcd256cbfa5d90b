"""A match: two players take turns on one coloured board."""
