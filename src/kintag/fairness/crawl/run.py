"""A crawl from start to finish, or from wherever it stopped."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kintag.collection.read import CRAWL_STATE, TABLE
from kintag.errors import KintagError, UnreadableFileError
from kintag.fairness.crawl.files import claimed, image_path, write_image, write_table
from kintag.fairness.crawl.flickr import Flickr
from kintag.fairness.crawl.host import UnavailableError
from kintag.fairness.crawl.state import Image, State, opened
from kintag.progress import Progress, silent
from kintag.tags.wordnet import popular_nouns

CATEGORIES = "animal", "artifact", "body", "food", "plant", "substance"
_FAILURES_IN_AN_OUTAGE = 3


@dataclass(frozen=True)
class Harvest:
    """What a crawl's folder holds, from this run and those before it."""

    table: Path
    photos: int
    """The rows of the table."""
    images: int
    gone: int
    """Photos that were removed from Flickr between the search and the download."""
    failed: int
    """Images that the next run will try again."""


def paper_nouns(count: int = 2000) -> list[str]:
    """WordNet's most familiar nouns of the six categories that the paper searched for."""
    return popular_nouns(CATEGORIES, count)


def crawl(
    flickr: Flickr,
    out: str | Path,
    nouns: Sequence[str],
    *,
    per_noun: int = 2000,
    images: bool = True,
    progress: Progress = silent,
) -> Harvest:
    """Collect the `per_noun` most relevant usable photos of each noun into the folder `out`.

    What the folder holds already is kept and not asked for again, however the last run ended.
    Without `images` nothing is downloaded, and the table lists photos by their `url`.
    """
    nouns = list(dict.fromkeys(filter(None, map(str.strip, nouns))))
    if not nouns or per_noun < 1:
        raise KintagError("There is nothing to crawl. Ask for at least one photo of one noun.")
    folder = Path(out)
    listed: list[Image] = ["saved"] if images else ["saved", "wanted", "failed"]
    with claimed(folder), opened(folder / CRAWL_STATE) as state:
        try:
            for done, noun in enumerate(nouns):
                progress("Nouns", done, len(nouns))
                _search(flickr, state, noun, per_noun)
                if images:
                    _download(flickr, state, "wanted", folder, progress)
            progress("Nouns", len(nouns), len(nouns))
            if images:
                _download(flickr, state, "failed", folder, progress)
        finally:
            if rows := sum(map(state.count, listed)):
                write_table(folder / TABLE, state.photos(*listed))
        counts = state.count("saved"), state.count("gone"), state.count("failed")
    return Harvest(folder / TABLE, rows, *counts)


def _search(flickr: Flickr, state: State, noun: str, wanted: int) -> None:
    while (room := wanted - state.results(noun)) > 0 and (window := state.next_window(noun)):
        page = flickr.search(window)
        state.record(window, page.rows, window.following(page.total, page.per_page), room)


def _download(flickr: Flickr, state: State, which: Image, folder: Path, progress: Progress) -> None:
    """Fetch some images. One that fails is set aside, but several in a row stop the crawl."""
    photos, failures = state.ids(which), 0
    for done, photo in enumerate(photos, 1):
        try:
            state.mark(photo, _fetch(flickr, state.url(photo), folder / image_path(photo)))
            failures = 0
        except (UnavailableError, UnreadableFileError) as error:
            state.mark(photo, "failed")
            failures += isinstance(error, UnavailableError)
            if failures == _FAILURES_IN_AN_OUTAGE:
                raise
        progress("Downloading", done, len(photos))


def _fetch(flickr: Flickr, url: str, path: Path) -> Image:
    if not path.exists():
        if (content := flickr.image(url)) is None:
            return "gone"
        write_image(path, content)
    return "saved"
