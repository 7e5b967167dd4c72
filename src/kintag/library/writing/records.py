"""All that the index holds on a photo's files, and how Kintag's own changes enter it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from kintag.library.index import Entry, Index, Stamp
from kintag.library.writing.journal import Journal, Revision, Written
from kintag.photos.keywords import distinct
from kintag.photos.metadata import Metadata
from kintag.photos.writing.edit import Reading, among, without


@dataclass
class Record:
    """A photo's `entry`, and by their endings what its files said and what Kintag wrote to them."""

    entry: Entry
    readings: dict[str, Metadata]
    written: dict[str, Written]

    def keeping_marks(self, ending: str, said: Metadata) -> Metadata:
        """A file's new reading, in which tags that merely lost their mark are still unreviewed."""
        marked = [tag for reading in self.readings.values() for tag in reading.unreviewed]
        if not marked:
            return said
        own = self.readings.get(ending, Metadata()).tags + self.entry.tags
        bare = without(among(said.tags, marked), own)
        return replace(
            said,
            tags=without(said.tags, bare),
            machine_tags=distinct(said.machine_tags + bare),
            unreviewed=distinct(said.unreviewed + bare),
        )

    def absorb(self, revision: Revision, file: tuple[Reading, Stamp] | None) -> None:
        """Take in a change of Kintag's own, after which there is a `file` or none.

        A scan would take it for the user's, and an undo would then remove tags from the photo.
        """
        ending, entry = revision.ending, self.entry
        old = self.readings.get(ending, Metadata())
        written = self.written.pop(ending, Written())
        gained: tuple[str, ...] = ()
        if file is None:
            self.readings.pop(ending, None)
            entry.files.pop(ending, None)
        else:
            reading, entry.files[ending] = file
            self.readings[ending] = self.keeping_marks(ending, reading.metadata)
            gained = without(self.readings[ending].tags, old.tags)
            brought = among(distinct(written.brought + revision.tags.brought), reading.intact)
            if brought or not revision.undoes:
                again = written.state == "overwritten" and not revision.undoes
                self.written[ending] = Written(
                    reading.intact, brought, "repeated" if again else "written"
                )
        sources = self.readings.values()
        tags = among(distinct(entry.metadata.tags + gained), (t for s in sources for t in s.tags))
        entry.metadata = replace(
            entry.metadata,
            tags=tags,
            machine_tags=without(distinct(t for s in sources for t in s.machine_tags), tags),
            unreviewed=without(distinct(t for s in sources for t in s.unreviewed), tags),
        )


def load(index: Index, entries: Sequence[Entry]) -> list[Record]:
    """The records of some photos."""
    with index.transaction():
        return list(map(Record, entries, index.readings(entries), Journal(index).written(entries)))


def save(index: Index, records: Iterable[Record]) -> None:
    """Store records. New photos get their `id`."""
    records = list(records)
    with index.transaction():
        known = [(record.entry, record.written) for record in records if record.entry.id]
        index.store((record.entry, record.readings) for record in records)
        Journal(index).keep_written(known)
