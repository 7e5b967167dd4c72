"""Collecting Creative Commons photos from Flickr (McParlane et al., 2014, section 3.3)."""

from kintag.fairness.crawl.flickr import Flickr
from kintag.fairness.crawl.run import Harvest, crawl, paper_nouns

__all__ = ["Flickr", "Harvest", "crawl", "paper_nouns"]
