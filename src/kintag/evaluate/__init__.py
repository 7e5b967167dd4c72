"""Measures, and running models against a truth."""
