"""Recommenders: from a photo's first tags, and whatever else is known of it, to more tags.

model = DefaultRecommender().fit(History.of(collection, embeddings))
model.recommend(["newyork"], embedding=embedding, prefix="t")
"""

from kintag.recommend.cooccurrence import Global, Popular, Sum, SumPlus, Vote, VotePlus
from kintag.recommend.default.estimator import DefaultRecommender
from kintag.recommend.history import History
from kintag.recommend.personal import Hybrid, Personal
from kintag.recommend.recommender import Recommendation, Recommender

__all__ = [
    "DefaultRecommender",
    "Global",
    "History",
    "Hybrid",
    "Personal",
    "Popular",
    "Recommendation",
    "Recommender",
    "Sum",
    "SumPlus",
    "Vote",
    "VotePlus",
]
