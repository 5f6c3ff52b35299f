"""Strategies for a pool that is used many times, or read in an unusual way."""
