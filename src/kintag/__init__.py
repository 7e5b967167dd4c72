"""Kintag learns your own tags from the photos you have tagged, and tags the rest."""
