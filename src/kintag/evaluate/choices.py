"""The names of the models and features that can be evaluated. Quick to import."""

from itertools import product
from typing import Literal

FeatureKind = Literal["embedding", "classic", "jec", "inria"]

DEFAULT = "default"
TAGPROPS = tuple(
    "".join(parts)
    for parts in product(["tagprop"], ["", "-rank"], ["", "-equal"], ["", "-nosigmoid"])
)
MODELS = (DEFAULT, *TAGPROPS, "jec", "2pknn", "svm")
