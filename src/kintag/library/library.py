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
from kintag.library.index import Entry
from kintag.library.knowledge import Knowledge, knowledge_of
from kintag.library.lesson import Extras, Lesson, make_lesson
from kintag.library.locate import locate
from kintag.library.results import Explanation, Hit, Listing, Photo, Suggestion, Tagging
from kintag.library.scan import Scan, embed, scan
from kintag.library.search import parse_query, relevance
from kintag.library.suggest import forbidden, suggestions
from kintag.progress import Progress, silent
from kintag.tags.spelling import commonest_spellings, key, tidy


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
        self._prefix = self._location.prefix(self.folder)
        self._index = self._location.index()
        if quality:
            self._index.remember("quality", quality)
        self.quality: Quality = self._index.setting("quality") or "best"

    def photos(self, progress: Progress = silent) -> Listing:
        """The photos with their own tags. This needs no model."""
        return self._listing(scan(self._location.root, self._index, progress))

    def tag(
        self,
        tags: Iterable[str] = (),
        *,
        learn_from: str | Path | None = None,
        column: str = "tags",
        never: Iterable[str] | None = None,
        top: int | None = None,
        progress: Progress = silent,
    ) -> Tagging:
        """Learn the library's tags, and suggest them for the folder's photos.

        `tags` adds tags that no photo has yet, and `learn_from` the examples in another folder or
        in a table's `column`. `never` replaces the library's list of tags never to suggest. A
        photo gets its confident suggestions, or with `top`, its best whatever their score.
        """
        _check_top(top)
        source = str(Path(learn_from).expanduser().resolve()) if learn_from else None
        extras = Extras(_tag_list(tags), source, column)
        if never is not None:
            self._index.remember("never", _tag_list(never))
        embedder = Embedder(self.quality)
        found, embedded = self._embedded(embedder, progress)
        lesson = make_lesson(found, extras, embedder, progress)
        knowledge = knowledge_of(lesson, self._location.store, embedder, progress)
        self._index.remember("extras", vars(extras))

        left_out = self._left_out(knowledge)
        rows = {row: found.entries[row].metadata.tags for row in self._rows(found.entries)}
        confident = list(suggestions(knowledge, rows, left_out, None))
        shown = confident if top is None else suggestions(knowledge, rows, left_out, top)
        counts = Counter(suggestion.tag for suggestion in chain.from_iterable(confident))
        reports = [
            replace(r, standing="never" if i in left_out else r.standing, suggested=counts[r.tag])
            for i, r in enumerate(knowledge.tags)
        ]
        teachers = sum(bool(entry.metadata.tags) for entry in lesson.entries)
        listing = vars(self._listing(found, shown))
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

        tags = chain(lesson.names, *(entry.metadata.tags for entry in lesson.entries))
        parsed = parse_query(query, tags, self.folder)
        scores = relevance(parsed, lesson.own, knowledge, embedder, progress)
        rows = np.array(self._rows(lesson.own))
        best = rows[np.argsort(-scores[rows], kind="stable")]
        examples = {path.resolve() for path in parsed.photos}
        hits = (
            Hit(
                self._shown(lesson.own[row].path),
                float(f"{math.exp(scores[row]):.6g}"),
            )
            for row in best[: top + len(examples)]
        )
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
        tags = {row: lesson.own[row].metadata.tags}
        (suggested,) = suggestions(knowledge, tags, self._left_out(knowledge), top)
        found = (explanation(row, each, lesson, knowledge, embedder) for each in suggested)
        return [each._replace(photos=list(map(self._shown, each.photos))) for each in found]

    def _shown(self, path: str) -> str:
        """A path in the library as seen from the folder: relative inside it, otherwise absolute."""
        inside = path.startswith(self._prefix)
        return path.removeprefix(self._prefix) if inside else str(self._location.root / path)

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
        self._require_photos(found)
        wanted = [e for e in found.entries if e.path.startswith(self._prefix) or e.metadata.tags]
        computed = embed(found, wanted, self._index, embedder, progress)
        self._require_photos(found)
        return found, computed

    def _require_photos(self, found: Scan) -> None:
        if not self._rows(found.entries):
            causes = [f"\n{path}: {cause}" for path, cause in self._here(found.skipped).items()]
            kind = "readable photos" if causes else "photos"
            raise KintagError(f"There are no {kind} in {self.folder}.{''.join(causes[:10])}")

    def _rows(self, entries: Sequence[Entry]) -> list[int]:
        return [row for row, e in enumerate(entries) if e.path.startswith(self._prefix)]

    def _here(self, causes: dict[str, str]) -> dict[str, str]:
        inside = sorted(path for path in causes if path.startswith(self._prefix))
        return {self._shown(path): causes[path] for path in inside}

    def _listing(self, found: Scan, suggested: Iterable[tuple[Suggestion, ...]] = ()) -> Listing:
        spellings = commonest_spellings(chain(*(entry.metadata.tags for entry in found.entries)))
        suggested = iter(suggested)

        def photo(entry: Entry) -> Photo:
            said = entry.metadata
            path = self._shown(entry.path)
            tags = tuple(spellings[key(tag)] for tag in said.tags)
            return Photo(
                path, tags, said.taken, said.lat, said.lon, said.creator, next(suggested, ())
            )

        photos = [photo(found.entries[row]) for row in self._rows(found.entries)]
        damaged = {e.path: cause for e in found.entries if (cause := e.damage or e.metadata.damage)}
        return Listing(
            photos, self._here(found.skipped) | found.skipped_elsewhere, self._here(damaged)
        )


def _tag_list(tags: Iterable[str]) -> Sequence[str]:
    return list(filter(None, map(tidy, [tags] if isinstance(tags, str) else tags)))


def _check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise KintagError(f"top must be at least 1, not {top}.")
