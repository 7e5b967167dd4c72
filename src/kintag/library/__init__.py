"""A folder of photos with its index."""
