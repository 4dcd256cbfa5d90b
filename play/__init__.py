"""Matches and challenges: rules laid over rooms."""
