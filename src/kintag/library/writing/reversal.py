"""Taking back a write, or every unreviewed tag."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from kintag.library.writing.journal import Revision, fingerprint
from kintag.library.writing.records import Record
from kintag.library.writing.steps import Editor, Step, Target
from kintag.photos.find import PhotoFiles, sidecars_of
from kintag.photos.metadata import Metadata
from kintag.photos.writing.difference import patch
from kintag.photos.writing.edit import Edit, Edited, among, read_back, without
from kintag.photos.writing.refusal import UnwritableFileError


def files_of(record: Record, photo: PhotoFiles, revisions: Sequence[Revision]) -> Iterator[Target]:
    """The photo's files, oldest first, and those in `revisions` that do not exist."""
    image_of = {sidecar: image for image in photo.images for sidecar in sidecars_of(image, photo)}
    files = sorted((*photo.images, *photo.sidecars), key=lambda file: file.modified_ns)
    targets = [Target(record, photo, file.path, image_of.get(file)) for file in files]
    yield from targets
    stem = photo.path.rpartition(".")[0]
    for ending in sorted({r.ending for r in revisions} - {target.ending for target in targets}):
        yield Target(record, photo, stem + ending)


def undo_step(target: Target, revisions: Sequence[Revision], editor: Editor) -> Step:
    """Take back a file's `revisions` in one write, which come latest first.

    It gets back its very bytes. If another program has changed it since, just the tags change.
    """
    path, before = editor.read(target)
    data, rest = _restored(before, revisions)
    after = None
    if data is not None:
        after = Edited(data, read_back(data, target.path))
        said = target.said if data is before else after.reading.metadata
        for revision in rest:
            if edit := _inverse(revision, said):
                after = editor.edit(target.path, after.data, edit, said)
                said = after.reading.metadata
    return Step(target, path, before, after, undoes=revisions[0].write)


def unreviewed_in(target: Target) -> tuple[str, ...]:
    """The tags in a file that the user has still not accepted."""
    return without(target.said.unreviewed, target.record.entry.tags) if target.exists else ()


def unreviewed_step(target: Target, revisions: Sequence[Revision], editor: Editor) -> Step:
    """Take the unreviewed tags out of a file. If it was written just for them, restore it."""
    going = unreviewed_in(target)

    def just_for_them(revision: Revision) -> bool:
        tags = revision.tags
        return bool(tags.marked) and not (
            without(tags.brought, going) or tags.removed or tags.unmarked
        )

    path, before = editor.read(target)
    data, _ = _restored(before, list(takewhile(just_for_them, revisions)))
    if data is None:
        return Step(target, path, before, None)
    after = Edited(data, read_back(data, target.path))
    said = target.said if data is before else after.reading.metadata
    if among(going, said.tags + said.unreviewed):
        edit = Edit(remove=going, unreviewed=without(said.unreviewed, going))
        after = editor.edit(target.path, data, edit, said)
    return Step(target, path, before, after)


def _restored(
    data: bytes | None, revisions: Sequence[Revision]
) -> tuple[bytes | None, Sequence[Revision]]:
    """The content before as many `revisions` as lead straight to it, and the other revisions."""
    for done, revision in enumerate(revisions):
        if fingerprint(data) != revision.after:
            return data, revisions[done:]
        try:
            data = patch(data or b"", revision.difference) if revision.difference else None
            sound = fingerprint(data) == revision.before
        except ValueError:
            sound = False
        if not sound:
            raise UnwritableFileError("its record in the index is damaged; restore the index")
    return data, ()


def _inverse(revision: Revision, said: Metadata) -> Edit | None:
    """What is left to do, in a file that says `said`, to take back a revision's tags."""
    tags, held = revision.tags, said.tags + said.unreviewed
    going, returning = among(tags.brought, held), without(tags.removed, held)
    remarked = without(among(tags.unmarked, held + returning), said.unreviewed)
    if not (going or returning or remarked):
        return None
    return Edit(returning, going, without(said.unreviewed, going) + remarked)
