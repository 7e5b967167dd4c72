"""A library held open for review: ask, decide, and see the ranking follow."""

import threading
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from kintag.arrays import Mask
from kintag.errors import KintagError
from kintag.library import decisions
from kintag.library.catalog import Catalog, best_first
from kintag.library.explain import grounds_for
from kintag.library.export import export
from kintag.library.index import Index
from kintag.library.results import Suggestion, Tagging
from kintag.library.review.completion import Completion
from kintag.library.review.desk import Desk
from kintag.library.review.overview import Overview
from kintag.library.review.results import Card, Detail, Doubt, Page, Reason, TagOverview, Verdict
from kintag.library.review.thumbnails import SMALL, thumbnail
from kintag.library.search import chance_of, likeness_to, parse_query, relevance
from kintag.library.suggest import probability
from kintag.library.writing.results import Application, Writing
from kintag.library.writing.writer import Writer
from kintag.progress import Progress, silent
from kintag.tags.hierarchy import ancestors, levels
from kintag.tags.spelling import key, tidy
from kintag.tags.tag_list import MAX_LEVELS, MAX_TAG_LENGTH

_LIMIT = 60
_MOST_TELLING = 60
_SUGGESTIONS = 8


@dataclass(frozen=True)
class _Loaded:
    desk: Desk
    overview: Overview
    completion: Completion


class Review:
    """Call `load` first. Any thread may call any method, and every decision is saved at once.

    The lists take `offset` and `limit`, and hold only photos of the folder that was opened.
    """

    def __init__(
        self, folder: Path, read: Callable[[Progress], Catalog], index: Index, writer: Writer
    ) -> None:
        self.folder = folder
        self._read, self._index, self._writer = read, index, writer
        self._loaded: _Loaded | None = None
        self._lock, self._loading = threading.RLock(), threading.Lock()
        self._touched: set[int] = set()

    @property
    def ready(self) -> bool:
        """Whether `load` has finished once."""
        return self._loaded is not None

    @property
    def skipped(self) -> dict[str, str]:
        """Why some files could not be read in the last `load`."""
        catalog = self._loaded and self._loaded.desk.catalog
        return catalog.view.skipped(catalog.found) if catalog else {}

    def load(self, progress: Progress = silent) -> "Review":
        """Catch up with the files, and learn from all decisions. Other calls go on meanwhile."""
        with self._loading:
            self._touched = set()
            catalog = self._read(progress)
            desk = Desk(catalog, self._index.setting("never", []), self._taught())
            loaded = _Loaded(desk, Overview(desk), Completion(desk))
            progress("Getting ready", 0, 1)
            loaded.overview.tags()
            catalog.warm_up()
            progress("Getting ready", 1, 1)
            catalog.progress = silent
            with self._lock:
                desk.teach(self._taught())
                self._loaded = loaded
                self._refresh(self._touched)
            loaded.completion.fit(progress)
        return self

    def tags(self) -> list[TagOverview]:
        """Every tag, in the order of the hierarchy."""
        with self._open() as now:
            return now.overview.tags()

    def candidates(
        self,
        tag: str,
        order: Literal["best", "teaching"] = "best",
        offset: int = 0,
        limit: int = _LIMIT,
    ) -> Page[Card]:
        """Photos that neither have a tag nor were denied it: the likeliest, or the most telling.

        Each decision changes both orders, so ask again from the start after one.
        """
        with self._open() as now:
            path = now.desk.path_of(tidy(tag))
            ranking, among = now.desk.ranking(path), now.desk.undecided(path)
            total = int(among.sum())
            if order == "best":
                rows = best_first(ranking.all_odds, among, offset + limit)
            else:
                total = min(total, _MOST_TELLING)
                rows = ranking.most_telling(among, min(offset + limit, total))
            odds, sure = ranking.all_odds, now.desk.confident(path)
            cards = [now.desk.card(r, probability(odds[r]), bool(sure[r])) for r in rows[offset:]]
            return Page(cards, total)

    def examples(self, tag: str, offset: int = 0, limit: int = _LIMIT) -> Page[Card]:
        """The photos that have a tag, or one below it, by path."""
        with self._open() as now:
            has = now.desk.catalog.having([now.desk.path_of(tidy(tag))])
            return _by_path(now.desk, has, offset, limit)

    def doubts(self, tag: str | None = None, offset: int = 0, limit: int = _LIMIT) -> Page[Doubt]:
        """Tags that look wrong or missing on tagged photos. Any decision on one settles it."""
        with self._open() as now:
            return now.overview.doubts(tag and now.desk.path_of(tidy(tag)), offset, limit)

    def photos(
        self,
        only: Literal["all", "tagged", "untagged"] = "all",
        offset: int = 0,
        limit: int = _LIMIT,
    ) -> Page[Card]:
        """The folder's photos, by path."""
        with self._open() as now:
            chosen = (now.desk.tagged == (only == "tagged")) | (only == "all")
            return _by_path(now.desk, chosen, offset, limit)

    def photo(self, id: int) -> Detail:
        """A photo's tags, and its best suggestions with the tagged photos that explain them."""
        with self._open() as now:
            desk = now.desk
            row = desk.row_of(id)
            entry, sure = desk.own[row], {each.tag for each in desk.suggestions(row)}
            best = desk.suggester.best(row, entry, _SUGGESTIONS + len(sure))
            reasons = []
            for tag, score in sorted((desk.rescored(row, s) for s in best), key=lambda s: -s.score):
                grounds, others = grounds_for(desk.catalog, row, tag)
                cards = [desk.card(other) for other in others if _shown(desk, other)]
                reasons.append(Reason(tag, score, tag in sure, grounds, cards))
            said = entry.metadata
            return Detail(
                id,
                desk.card(row).path,
                [desk.names[key(tag)] for tag in entry.tags],
                list(entry.rejected),
                reasons,
                *(said.taken, said.lat, said.lon, said.creator),
                *(desk.own[n].id if _shown(desk, n) else None for n in (row - 1, row + 1)),
            )

    def search(
        self, query: str = "", like: int | None = None, offset: int = 0, limit: int = _LIMIT
    ) -> Page[Card]:
        """Photos for a `query` of tags or free text, or `like` the one with this id, or both."""
        with self._open() as now:
            desk, catalog = now.desk, now.desk.catalog
            scores, among = np.zeros(len(desk.own)), catalog.in_folder.copy()
            if query.strip() or like is None:
                scores += relevance(parse_query([query], desk.names, None), catalog, desk.odds)
            if like is not None:
                scores += likeness_to(catalog.vectors([desk.row_of(like)])[0], catalog)
                among[desk.row_of(like)] = False
            rows = best_first(scores, among, offset + limit)[offset:]
            return Page([desk.card(row, chance_of(scores[row])) for row in rows], int(among.sum()))

    def complete(self, id: int, prefix: str = "", top: int = 8) -> list[Suggestion]:
        """More tags for a photo that fit what is typed, going by its tags and its pixels."""
        with self._open() as now:
            return now.completion.tags_for(now.desk.row_of(id), prefix, top)

    def teach(self, name: str) -> str:
        """Add a tag that no photo has yet, ranked by its name. Gives its spelling from now on."""
        with self._open() as now:
            tag = _spelled(name, now.desk)
            if key(tag) not in now.desk.names:
                self._index.remember("taught", [*self._taught(), tag])
                now.desk.teach([tag])
            return tag

    def forget(self, tag: str) -> None:
        """Drop a name that was taught, and that no photo has or was denied."""
        with self._open() as now:
            path = now.desk.path_of(tidy(tag))
            if not now.desk.is_bare(path):
                raise KintagError(f"{tag} is in use, or was not taught here.")
            self._index.remember("taught", [name for name in self._taught() if key(name) != path])
            now.desk.drop(path)
            now.overview.forget([path])

    def decide(self, ids: Iterable[int], tag: str, verdict: Verdict) -> int:
        """Give photos a tag, new or not, or deny it them. Gives the step for `take_back`."""
        if verdict not in ("accepted", "rejected"):
            raise KintagError(f"A verdict is accepted or rejected, not {verdict!r}.")
        with self._open() as now:
            rows = list(map(now.desk.row_of, dict.fromkeys(ids)))
            tag, has = _spelled(tag, now.desk), verdict == "accepted"
            with self._changing(now, rows):
                return decisions.decide(self._index, [(now.desk.own[r], tag, has) for r in rows])

    def take_back(self, step: int) -> None:
        """Forget what one call of `decide` did. What has been written since stays in the files."""
        with self._open():
            self._refresh(decisions.take_back(self._index, step))

    def thumbnail(self, id: int, side: int = SMALL) -> bytes:
        """A JPEG of a photo: for a grid up to a `side` of 480 pixels, else for the whole screen."""
        desk = self._now().desk
        entry = desk.own[desk.row_of(id)]
        return thumbnail(desk.catalog.lesson.root / entry.path, entry.digest or b"", side)

    def write(
        self,
        *,
        reviewed: bool = False,
        embed: bool = False,
        application: Application | None = None,
        dry_run: bool = False,
        progress: Progress = silent,
    ) -> Writing:
        """As `Library.write`, with the confident suggestions as they stand in this review."""
        suggested = None
        if not reviewed:
            with self._open() as now:
                rows = now.desk.rows.items()
                suggested = {id: [s.tag for s in now.desk.suggestions(row)] for id, row in rows}
        return self._writer.write(
            suggested, embed=embed, application=application, dry_run=dry_run, progress=progress
        )

    def undo(
        self, *, unreviewed: bool = False, dry_run: bool = False, progress: Progress = silent
    ) -> Writing:
        """As `Library.undo`."""
        return self._writer.undo(unreviewed=unreviewed, dry_run=dry_run, progress=progress)

    def export(self, path: str | Path) -> None:
        """Save the photos with their tags and confident suggestions; see `kintag.export`."""
        with self._open() as now:
            catalog = now.desk.catalog
            suggestions = (tuple(now.desk.suggestions(row)) for row in now.desk.rows.values())
            listing = catalog.view.listing(catalog.found, suggestions)
        export(Tagging(**vars(listing), tags=[], learned_from=0, embedded=0), path)

    def _taught(self) -> list[str]:
        return list(self._index.setting("taught", []))

    def _now(self) -> _Loaded:
        if not self._loaded:
            raise KintagError("The library is still being read.")
        return self._loaded

    @contextmanager
    def _open(self) -> Iterator[_Loaded]:
        with self._lock:
            yield self._now()

    def _refresh(self, ids: set[int]) -> None:
        now = self._now()
        rows = [now.desk.rows[id] for id in ids if id in now.desk.rows]
        with self._changing(now, rows):
            decisions.refresh(self._index, [now.desk.own[row] for row in rows])

    @contextmanager
    def _changing(self, now: _Loaded, rows: Sequence[int]) -> Iterator[None]:
        with now.desk.changing(rows) as affected:
            yield
        now.overview.forget(affected)
        # A load that is under way may have read these photos already.
        self._touched |= {now.desk.own[row].id or 0 for row in rows}


def _by_path(desk: Desk, chosen: Mask, offset: int, limit: int) -> Page[Card]:
    rows = np.flatnonzero(chosen & desk.catalog.in_folder)
    return Page([desk.card(row) for row in rows[offset : offset + limit]], len(rows))


def _shown(desk: Desk, row: int) -> bool:
    return 0 <= row < len(desk.own) and bool(desk.catalog.in_folder[row])


def _spelled(name: str, desk: Desk) -> str:
    """A tag as typed, in the library's spelling as far as its levels are known.

    A bare `dog` is `Animals|Dog`, if no other tag ends so.
    """
    if len(name) > MAX_TAG_LENGTH or len(levels(name)) > MAX_LEVELS:
        raise KintagError(
            f"A tag may have {MAX_TAG_LENGTH:,} characters and {MAX_LEVELS} levels at most."
        )
    tag = tidy(name)
    if not tag or any(
        unicodedata.category(letter) in ("Cc", "Cs") or letter in "\ufffe\uffff" for letter in tag
    ):
        raise KintagError("A tag needs a name, without control characters.")
    if key(tag) not in desk.names and len(paths := desk.by_leaf.get(key(tag), [])) == 1:
        return desk.names[paths[0]]
    known = next((path for path in [tag, *ancestors(tag)[::-1]] if key(path) in desk.names), "")
    return desk.names.get(key(known), "") + tag[len(known) :]
