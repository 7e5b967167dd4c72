"""Which tags a library's user does not want suggested. `paths` are tags' keys."""

from collections.abc import Iterable

from kintag.tags.hierarchy import ancestors, leaf, levels
from kintag.tags.spelling import key, tidy


def implications(tag: str) -> list[str]:
    """The tags that go without saying on a photo that has `tag`, itself among them."""
    return [tag, leaf(tag), *ancestors(tag)]


def listed(paths: Iterable[str], never: Iterable[str]) -> list[str]:
    """Those that the list of tags `never` to suggest rules out, by their path or by any level."""
    names = {key(tidy(tag)) for tag in never}
    return [p for p in paths if names & {p, *ancestors(p), *levels(p)}] if names else []


def denied(paths: Iterable[str], rejected: Iterable[str]) -> list[str]:
    """Those that would bring back one of the tags that were `rejected` for a photo."""
    names = set(map(key, rejected))
    return [path for path in paths if names.intersection(implications(path))] if names else []
