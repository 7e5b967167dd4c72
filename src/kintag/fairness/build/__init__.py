"""Build fair collections as the paper built Flickr-AIA (section 3.3) and Flickr-PTR (section 4.3)."""
