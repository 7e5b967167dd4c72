"""Keywords into sidecars and photos, changing nothing else, and back out again."""
