"""Rooms under load, on real processes over Redis and PostgreSQL."""
