"""The settings of a build. The defaults are the paper's, unless they say otherwise."""

from dataclasses import dataclass

AIA_TEST_PHOTOS = 20_000
PTR_TEST_PHOTOS = 1000


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What both kinds of collection ask."""

    column: str = "tags"
    any_license: bool = False
    """Keep photos that may not be passed on."""
    any_metadata: bool = False
    """Keep photos that lack a user, a time or a place."""
    test_photos: int | None = None
    """If None, the paper's number, or fewer for a small collection."""
    random_split: bool = False
    """Let photographers and near-duplicates span the split, as the paper does."""
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class AiaRecipe(Recipe):
    """A collection for annotation."""

    top_tags: int = 500
    min_users: int = 3
    """Beyond the paper: in a small collection the top tags reach down to one person's words."""
    photos_per_user: int = 20


@dataclass(frozen=True, kw_only=True)
class PtrRecipe(Recipe):
    """A collection for tag recommendation."""

    min_tags: int = 6
    """On each test photo. The paper names no limit, and a few tags leave nothing to group."""
