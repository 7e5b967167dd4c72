"""A library as seen from one of its folders."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from kintag.errors import KintagError
from kintag.library.index import Entry
from kintag.library.results import Listing, Photo, Suggestion
from kintag.library.scan import Scan
from kintag.tags.spelling import commonest_spellings, key


@dataclass(frozen=True)
class View:
    """The part of the library under `root` that lies in `folder`."""

    root: Path
    folder: Path

    @cached_property
    def prefix(self) -> str:
        """What the index's paths of the folder's photos start with."""
        return "".join(f"{name}/" for name in self.folder.relative_to(self.root).parts)

    def holds(self, path: str) -> bool:
        """Whether a path in the index lies in the folder."""
        return path.startswith(self.prefix)

    def shown(self, path: str) -> str:
        """A path in the index for the user: relative inside the folder, and otherwise absolute."""
        return path.removeprefix(self.prefix) if self.holds(path) else str(self.root / path)

    def rows(self, entries: Sequence[Entry]) -> list[int]:
        """The positions of the folder's photos among `entries`."""
        return [row for row, entry in enumerate(entries) if self.holds(entry.path)]

    def require_photos(self, found: Scan) -> None:
        """Refuse a folder in which nothing was found, and say what was skipped."""
        if not self.rows(found.entries):
            causes = [f"\n{path}: {cause}" for path, cause in self._here(found.skipped).items()]
            kind = "readable photos" if causes else "photos"
            raise KintagError(f"There are no {kind} in {self.folder}.{''.join(causes[:10])}")

    def listing(self, found: Scan, suggestions: Iterable[tuple[Suggestion, ...]] = ()) -> Listing:
        """The folder's photos, with their `suggestions` if those are given in the same order."""
        spellings = commonest_spellings(chain(*(entry.tags for entry in found.entries)))
        remaining = iter(suggestions)

        def photo(entry: Entry) -> Photo:
            said = entry.metadata
            tags = tuple(spellings[key(tag)] for tag in entry.tags)
            facts = said.taken, said.lat, said.lon, said.creator
            return Photo(self.shown(entry.path), tags, *facts, next(remaining, ()))

        photos = [photo(found.entries[row]) for row in self.rows(found.entries)]
        damaged = {e.path: cause for e in found.entries if (cause := e.damage or e.metadata.damage)}
        return Listing(photos, self.skipped(found), self._here(damaged))

    def skipped(self, found: Scan) -> dict[str, str]:
        """Why each of the folder's files, or of a borrowed collection's, could not be read."""
        return self._here(found.skipped) | found.skipped_elsewhere

    def _here(self, causes: dict[str, str]) -> dict[str, str]:
        return {self.shown(path): causes[path] for path in sorted(filter(self.holds, causes))}
