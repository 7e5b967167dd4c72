"""Measuring tag recommenders: hide some of a photo's tags, and see which aspects come back."""
