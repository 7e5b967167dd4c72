"""The list under the tag box."""

from itertools import chain

from kintag.library.results import Suggestion
from kintag.library.review.desk import Desk
from kintag.library.sources import as_collection
from kintag.progress import Progress
from kintag.recommend import DefaultRecommender, History
from kintag.recommend.lookup import Lookup
from kintag.tags.spelling import key, tidy
from kintag.tags.vocabulary import Vocabulary

_MOST_TEACHERS = 50_000


class Completion:
    """The recommender's tags, and then those that it has not met. It answers before `fit` too."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._recommender: DefaultRecommender | None = None
        self._names: dict[str, str] = {}
        self._vocabulary = Vocabulary([])
        self._lookup = Lookup.of(self._vocabulary)

    def fit(self, progress: Progress) -> None:
        """Learn which of the library's tags go together."""
        catalog = self._desk.catalog
        tagged = [row for row, entry in enumerate(catalog.entries) if entry.tags]
        rows = tagged[:: 1 + len(tagged) // _MOST_TEACHERS]
        collection = as_collection(catalog.lesson.root, [catalog.entries[row] for row in rows])
        history = History.of(collection, catalog.vectors(rows), names=catalog.embedder.tags)
        self._recommender = DefaultRecommender().fit(history, progress)

    def tags_for(self, row: int, prefix: str, top: int) -> list[Suggestion]:
        """The `top` tags for a photo among those with a level that starts with `prefix`."""
        desk, entry = self._desk, self._desk.own[row]
        typed = self._starting(prefix) if tidy(prefix) else None
        by_look = desk.suggester.best(row, entry, desk.catalog.knowledge.depth)
        found = [
            *(each for each in self._recommended(row, prefix, top) if each.score > 0),
            *(each for each in by_look if typed is None or key(each.tag) in typed),
        ]
        # What the user spells out is offered even if it was rejected or is never suggested.
        barred = {key(tag) for tag in entry.tags}
        if typed is None:
            barred |= desk.suggester.barred(entry)
        rest = (Suggestion(desk.names[path], 0.0) for path in typed or ())
        chosen: dict[str, Suggestion] = {}
        for each in chain(found, rest):
            if key(each.tag) not in barred and len(chosen) < top:
                chosen.setdefault(key(each.tag), each)
        return list(chosen.values())

    def _recommended(self, row: int, prefix: str, top: int) -> list[Suggestion]:
        if not self._recommender:
            return []
        entry = self._desk.own[row]
        said = entry.metadata
        found = self._recommender.recommend(
            entry.tags,
            embedding=self._desk.catalog.vectors([row])[0],
            user=said.creator,
            taken=said.taken,
            lat=said.lat,
            lon=said.lon,
            prefix=prefix,
            top=top + len(entry.rejected),
        )
        return [Suggestion(*each) for each in found]

    def _starting(self, prefix: str) -> dict[str, None]:
        """The paths that fit what is typed, the commonest first."""
        desk = self._desk
        if self._names is not desk.names:
            self._names, self._vocabulary = desk.names, Vocabulary(desk.names.values())
            self._lookup = Lookup.of(self._vocabulary)
        paths = (key(self._vocabulary.tags[c]) for c in self._lookup.starting(tidy(prefix)))
        holders = desk.catalog.holders
        return dict.fromkeys(sorted(paths, key=lambda path: -len(holders.get(path, ()))))
