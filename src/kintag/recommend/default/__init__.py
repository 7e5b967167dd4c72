"""The default recommender, which learns how far to trust each kind of evidence."""
