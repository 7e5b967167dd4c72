"""A folder of photos: list it, tag it, search it and ask why."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from kintag.errors import KintagError
from kintag.features.embedding import Embedder
from kintag.features.quality import SIDES, Quality
from kintag.library.explain import explanation
from kintag.library.knowledge import Knowledge, knowledge_of
from kintag.library.lesson import Extras, Lesson, make_lesson
from kintag.library.locate import locate, take_over
from kintag.library.results import Explanation, Hit, Listing, Tagging
from kintag.library.scan import Scan, embed, scan
from kintag.library.search import parse_query, relevance
from kintag.library.suggest import forbidden, suggestions
from kintag.library.view import View
from kintag.progress import Progress, silent
from kintag.tags.spelling import tidy
from kintag.tags.starter import starter_tags


class Library:
    """The photos in `folder`. Every call first catches up with the files, and changes none of them.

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
        embedder = Embedder(self.quality)
        found, embedded = self._embedded(embedder, progress)
        lesson = make_lesson(found, extras, embedder, progress)
        knowledge = knowledge_of(lesson, self._location.store, embedder, progress)
        self._index.remember("extras", vars(extras))

        left_out = self._left_out(knowledge)
        rows = {row: found.entries[row].tags for row in self._view.rows(found.entries)}
        confident = list(suggestions(knowledge, rows, left_out, None))
        shown = confident if top is None else suggestions(knowledge, rows, left_out, top)
        counts = Counter(suggestion.tag for suggestion in chain.from_iterable(confident))
        reports = [
            replace(r, standing="never" if i in left_out else r.standing, suggested=counts[r.tag])
            for i, r in enumerate(knowledge.tags)
        ]
        teachers = sum(bool(entry.tags) for entry in lesson.entries)
        listing = vars(self._view.listing(found, shown))
        return Tagging(**listing, tags=reports, learned_from=teachers, embedded=embedded)

    def search(self, *query: str | Path, top: int = 20, progress: Progress = silent) -> list[Hit]:
        """The folder's `top` photos for all terms of a query, best first.

        A term is a tag, several tags separated by commas, free text, or the path of a photo.
        """
        _check_top(top)
        embedder = Embedder(self.quality)
        lesson = self._last_lesson(embedder, progress)

        @cache
        def knowledge() -> Knowledge:
            return knowledge_of(lesson, self._location.store, embedder, progress)

        tags = chain(lesson.names, *(entry.tags for entry in lesson.entries))
        parsed = parse_query(query, tags, self.folder)
        scores = relevance(parsed, lesson.own, knowledge, embedder, progress)
        rows = np.array(self._view.rows(lesson.own))
        best = rows[np.argsort(-scores[rows], kind="stable")]
        examples = {path.resolve() for path in parsed.photos}
        paths = (self._view.shown(lesson.own[row].path) for row in best[: top + len(examples)])
        hits = map(Hit, paths, (float(f"{math.exp(score):.6g}") for score in scores[best]))
        return [hit for hit in hits if self.folder / hit.path not in examples][:top]

    def explain(
        self, photo: str | Path, *, top: int | None = None, progress: Progress = silent
    ) -> list[Explanation]:
        """A photo's suggestions, as `tag` gives them, with the tagged photos behind each."""
        _check_top(top)
        embedder = Embedder(self.quality)
        lesson = self._last_lesson(embedder, progress)
        rows = {lesson.root / entry.path: row for row, entry in enumerate(lesson.own)}
        row = rows.get(self.folder / photo, rows.get(Path(photo).expanduser().resolve()))
        if row is None:
            raise KintagError(f"{photo} is not one of the readable photos in {self.folder}.")
        knowledge = knowledge_of(lesson, self._location.store, embedder, progress)
        tags = {row: lesson.own[row].tags}
        (suggested,) = suggestions(knowledge, tags, self._left_out(knowledge), top)
        found = (explanation(row, each, lesson, knowledge, embedder) for each in suggested)
        return [each._replace(photos=list(map(self._view.shown, each.photos))) for each in found]

    def _left_out(self, knowledge: Knowledge) -> set[int]:
        return forbidden([r.tag for r in knowledge.tags], self._index.setting("never", []))

    def _last_lesson(self, embedder: Embedder, progress: Progress) -> Lesson:
        """Today's photos, with what the last call of `tag` added as far as it is still there."""
        extras = Extras(**self._index.setting("extras", {}))
        if extras.learn_from and not Path(extras.learn_from).exists():
            extras = Extras(extras.tags)
        return make_lesson(self._embedded(embedder, progress)[0], extras, embedder, progress)

    def _embedded(self, embedder: Embedder, progress: Progress) -> tuple[Scan, int]:
        """The photos of the folder, and the library's tagged ones, with their embeddings."""
        found = scan(self._location.root, self._index, progress)
        self._view.require_photos(found)
        wanted = [e for e in found.entries if self._view.holds(e.path) or e.tags]
        computed = embed(found, wanted, self._index, embedder, progress)
        self._view.require_photos(found)
        return found, computed


def _tag_list(tags: Iterable[str]) -> Sequence[str]:
    return list(filter(None, map(tidy, [tags] if isinstance(tags, str) else tags)))


def _check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise KintagError(f"top must be at least 1, not {top}.")
