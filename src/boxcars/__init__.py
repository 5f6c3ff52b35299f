"""Exact odds for dice."""
