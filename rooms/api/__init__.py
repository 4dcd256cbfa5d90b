"""The rooms' REST routes."""
