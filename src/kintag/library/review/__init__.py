"""Reviewing a library: what the review page shows and does."""
