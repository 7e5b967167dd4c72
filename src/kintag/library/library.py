"""A folder of photos: list it, tag it, search it, review it and write its tags."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from kintag.errors import KintagError
from kintag.features.computing import current
from kintag.features.devices import Device
from kintag.features.embedding import Embedder
from kintag.features.quality import SIDES, Quality
from kintag.library.catalog import Catalog, best_first
from kintag.library.explain import grounds_for
from kintag.library.lesson import Extras, make_lesson
from kintag.library.locate import locate, take_over
from kintag.library.results import Explanation, Hit, Listing, Tagging
from kintag.library.scan import embed, scan
from kintag.library.search import chance_of, parse_query, relevance
from kintag.library.suggest import Suggester
from kintag.library.view import View
from kintag.library.writing.results import Application, Writing
from kintag.progress import Progress, silent
from kintag.tags.spelling import tidy
from kintag.tags.starter import starter_tags

if TYPE_CHECKING:
    from kintag.library.review.review import Review
    from kintag.library.writing.writer import Writer


class Library:
    """The photos in `folder`. Every call first catches up with the files.

    Only `write` and `undo` change any of them.
    A subfolder of a known library uses that library's index and learns from all of its tags.
    `quality` is `best` unless another was given before: the library remembers it.
    """

    def __init__(self, folder: str | Path, quality: Quality | None = None) -> None:
        self.folder = Path(folder).expanduser().resolve()
        if not self.folder.is_dir():
            what = "is a file, not a folder" if self.folder.exists() else "does not exist"
            raise KintagError(f"{folder} {what}. Give the folder that holds your photos.")
        if quality not in (None, *SIDES):
            raise KintagError(f"The quality must be {' or '.join(SIDES)}, not {quality!r}.")
        self._location = locate(self.folder)
        self._view = View(self._location.root, self.folder)
        self._index = self._location.index()
        if quality:
            self._index.remember("quality", quality)

    @property
    def root(self) -> Path:
        """The library's folder, which is `folder` or lies above it."""
        return self._location.root

    @property
    def quality(self) -> Quality:
        """The size at which the library's photos are embedded."""
        remembered: Quality | None = self._index.setting("quality")
        return remembered or "best"

    @property
    def device(self) -> Device:
        """What embeds the library's photos: the device that `computing` names, or last named."""
        remembered: Device | None = self._index.setting("device")
        return current().device or remembered or "cpu"

    def photos(self, progress: Progress = silent) -> Listing:
        """The photos with their own tags. This needs no model."""
        return self._view.listing(scan(self._location.root, self._index, progress))

    def tag(
        self,
        tags: Iterable[str] = (),
        *,
        learn_from: str | Path | None = None,
        column: str = "tags",
        starter: bool = False,
        never: Iterable[str] | None = None,
        top: int | None = None,
        progress: Progress = silent,
    ) -> Tagging:
        """Learn the library's tags, and suggest them for the folder's photos.

        `tags` adds tags that no photo has yet, and `starter` the everyday ones that an untagged
        library gets anyway. `learn_from` adds the examples in another folder, or in a table's
        `column`. `never` replaces the library's list of tags never to suggest.

        A photo gets its confident suggestions, or with `top`, its best whatever their score.
        """
        _check_top(top)
        source = str(Path(learn_from).expanduser().resolve()) if learn_from else None
        extras = Extras([*_tag_list(tags), *(starter_tags() if starter else ())], source, column)
        take_over(self._location, self.folder)
        if never is not None:
            self._index.remember("never", _tag_list(never))
        catalog, embedded = self._catalog(extras, progress)
        found, rows = catalog.found, self._view.rows(catalog.found.entries)
        suggester = self._suggester(catalog, rows, top)
        self._index.remember("extras", vars(extras))

        confident = [suggester.confident(row, found.entries[row]) for row in rows]
        shown = [suggester.best(row, found.entries[row], top) for row in rows] if top else confident
        counts = Counter(suggestion.tag for suggestion in chain.from_iterable(confident))
        reports = [
            replace(r, standing=suggester.standing(column), suggested=counts[r.tag])
            for column, r in enumerate(catalog.knowledge.tags)
        ]
        teachers = sum(bool(entry.tags) for entry in catalog.entries)
        listing = vars(self._view.listing(found, shown))
        return Tagging(**listing, tags=reports, learned_from=teachers, embedded=embedded)

    def search(self, *query: str | Path, top: int = 20, progress: Progress = silent) -> list[Hit]:
        """The folder's `top` photos for all terms of a query, best first.

        A term is a tag, several tags separated by commas, free text, or the path of a photo.
        """
        _check_top(top)
        catalog = self._last_catalog(progress)
        parsed = parse_query(query, chain(catalog.lesson.names, catalog.holders), self.folder)
        scores = relevance(parsed, catalog, lambda path: catalog.knowledge.odds(path))
        examples = {path.resolve() for path in parsed.photos}
        hits = [
            Hit(self._view.shown(catalog.entries[row].path), chance_of(scores[row]))
            for row in best_first(scores, catalog.in_folder, top + len(examples))
        ]
        return [hit for hit in hits if self.folder / hit.path not in examples][:top]

    def explain(
        self, photo: str | Path, *, top: int | None = None, progress: Progress = silent
    ) -> list[Explanation]:
        """A photo's suggestions, as `tag` gives them, with the tagged photos behind each."""
        _check_top(top)
        catalog = self._last_catalog(progress)
        rows = {entry.path: row for row, entry in enumerate(catalog.lesson.own)}
        files = self.folder / photo, Path(photo).expanduser().resolve()
        paths = (f.relative_to(self.root).as_posix() for f in files if f.is_relative_to(self.root))
        row = next((rows[path] for path in paths if path in rows), None)
        if row is None:
            raise KintagError(f"{photo} is not one of the readable photos in {self.folder}.")
        suggester, entry = self._suggester(catalog, [row], top), catalog.entries[row]
        explanations = []
        for each in suggester.best(row, entry, top) if top else suggester.confident(row, entry):
            grounds, others = grounds_for(catalog, row, each.tag)
            shown = [self._view.shown(catalog.entries[other].path) for other in others]
            explanations.append(Explanation(*each, grounds, shown))
        return explanations

    def review(self) -> "Review":
        """The library held in memory, to make decisions and to ask many questions quickly."""
        from kintag.library.review.review import Review

        take_over(self._location, self.folder)
        return Review(self.folder, self._last_catalog, self._index, self._writer())

    def write(
        self,
        *,
        reviewed: bool = False,
        embed: bool = False,
        application: Application | None = None,
        dry_run: bool = False,
        progress: Progress = silent,
    ) -> Writing:
        """Write the folder's decisions and confident suggestions into sidecars.

        `reviewed` leaves the suggestions out, and `embed` writes into the photos themselves. New
        sidecars are named for the `application`, or else for the one that the library shows.
        """
        take_over(self._location, self.folder)
        suggested = None
        if not reviewed:
            catalog = self._last_catalog(progress)
            suggester = self._suggester(catalog, [], None)
            suggested = {
                entry.id or 0: [each.tag for each in suggester.confident(row, entry)]
                for row, entry in enumerate(catalog.lesson.own)
                if catalog.in_folder[row]
            }
        return self._writer().write(
            suggested, embed=embed, application=application, dry_run=dry_run, progress=progress
        )

    def undo(
        self, *, unreviewed: bool = False, dry_run: bool = False, progress: Progress = silent
    ) -> Writing:
        """Take back the last write, or every `unreviewed` tag. Decisions are kept."""
        take_over(self._location, self.folder)
        writer = self._writer()
        return writer.undo(unreviewed=unreviewed, dry_run=dry_run, progress=progress)

    def _writer(self) -> "Writer":
        from kintag.library.writing.writer import Writer

        return Writer(self._location, self._view)

    def _suggester(self, catalog: Catalog, rows: Sequence[int], top: int | None) -> Suggester:
        """One whose knowledge reaches to the `top` suggestions of these photos."""
        never = self._index.setting("never", [])
        suggester = Suggester(catalog.knowledge, never)
        if not top:
            return suggester
        catalog.deepen(max(suggester.depth(catalog.entries[row], top) for row in rows))
        return Suggester(catalog.knowledge, never)

    def _last_catalog(self, progress: Progress) -> Catalog:
        """Today's photos, with what the last call of `tag` added as far as it is still there."""
        extras = Extras(**self._index.setting("extras", {}))
        if extras.learn_from and not Path(extras.learn_from).exists():
            extras = Extras(extras.tags)
        return self._catalog(extras, progress)[0]

    def _catalog(self, extras: Extras, progress: Progress) -> tuple[Catalog, int]:
        """The photos of the folder, and the library's that teach. Also counts new embeddings."""
        embedder = Embedder(self.quality, self.device)
        found = scan(self._location.root, self._index, progress)
        self._view.require_photos(found)
        wanted = [e for e in found.entries if self._view.holds(e.path) or e.tags or e.decided]
        # Another precision would embed every photo again, so a forgotten option must not bring it.
        if current().device:
            self._index.remember("device", self.device)
        computed = embed(found, wanted, self._index, embedder, progress)
        self._view.require_photos(found)
        lesson = make_lesson(found, extras, self._index.setting("taught", []), embedder, progress)
        store = self._location.store
        return Catalog(found, lesson, self._view, store, embedder, progress), computed


def _tag_list(tags: Iterable[str]) -> Sequence[str]:
    return list(filter(None, map(tidy, [tags] if isinstance(tags, str) else tags)))


def _check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise KintagError(f"top must be at least 1, not {top}.")
