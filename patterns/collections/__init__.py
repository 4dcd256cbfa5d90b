"""Named, ordered lists of anybody's patterns, each behind one link."""
