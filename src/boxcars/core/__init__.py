"""Exact mathematics on integer weights. It knows neither syntax nor the tree."""
