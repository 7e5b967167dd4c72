"""The recommenders by the names that commands and reports use."""

from collections.abc import Callable
from functools import partial

from kintag.errors import KintagError
from kintag.recommend.cooccurrence import Global, Popular, Sum, SumPlus, Vote, VotePlus
from kintag.recommend.default.estimator import DefaultRecommender
from kintag.recommend.personal import Hybrid, Personal
from kintag.recommend.recommender import Recommender

MODELS: dict[str, Callable[[], Recommender]] = {
    "default": DefaultRecommender,
    "default-synonyms": partial(DefaultRecommender, synonyms=True),
    "popular": Popular,
    "vote": Vote,
    "sum": Sum,
    "vote+": VotePlus,
    "sum+": SumPlus,
    "personal": Personal,
    "global": Global,
    "hybrid": Hybrid,
}


def make_recommender(name: str) -> Recommender:
    """A model that has not been fitted yet."""
    if name not in MODELS:
        raise KintagError(f"There is no model {name!r}. There are: {', '.join(MODELS)}.")
    return MODELS[name]()
