"""Fair collections, built like Flickr-AIA (section 3.3) and Flickr-PTR (section 4.3)."""
