"""Which files a write goes to, and what it does to each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from kintag.library.scan import Scan
from kintag.library.writing.journal import Tags
from kintag.library.writing.records import Record
from kintag.library.writing.steps import Editor, Step, Target
from kintag.photos.find import File, PhotoFiles, fold_name, sidecars_of
from kintag.photos.formats import is_sidecar
from kintag.photos.keywords import distinct
from kintag.photos.merge import newest_first
from kintag.photos.writing.applications import Application
from kintag.photos.writing.edit import Edit, among, without
from kintag.photos.writing.embed import is_proprietary
from kintag.photos.writing.naming import is_read_by, long_name, short_name
from kintag.photos.writing.sidecar import edit_sidecar, new_sidecar
from kintag.tags.spelling import commonest_spellings, key, tidy


class Plan:
    """A write to the photos that were `found`, and into them if it is to `embed`.

    New sidecars are named for `application`. Only if the user `insists` on that one does a photo
    get another beside a sidecar that it cannot read.
    """

    def __init__(
        self, found: Scan, embed: bool, application: Application | None, insists: bool
    ) -> None:
        self._embed, self._application = embed, application
        self._reader = application if insists else None
        photos = found.files.values()
        self._owners = Counter(sidecar.path for photo in photos for sidecar in photo.sidecars)
        names = ({fold_name(short_name(image)) for image in photo.images} for photo in photos)
        self._namesakes = Counter(chain.from_iterable(names))
        self._spellings = commonest_spellings(chain.from_iterable(e.tags for e in found.entries))

    def targets(self, record: Record, photo: PhotoFiles, suggested: Tags) -> Iterator[Target]:
        """The photo's files, old or new, that do not yet say what they should."""
        entry = record.entry
        news = entry.accepted + suggested
        # A sidecar that several photos share cannot hold the tags of one.
        own = [file for file in newest_first(photo.sidecars) if self._owners[file.path] == 1]
        images = [i for i in photo.images if self._embed and not is_proprietary(i.path)]
        # The oldest goes first, so that the one that wins goes on winning.
        for file in (*images, *reversed(own)):
            target = Target(record, photo, file.path)
            said, written = target.said, target.written
            if (
                without(news, written.tags)
                or among(entry.rejected, said.tags + said.unreviewed + written.brought)
                or among(said.unreviewed, entry.tags)
            ):
                yield target
        for image in photo.images:
            if image not in images and (new := self._new_sidecar(record, photo, image, own)):
                held = new.said.tags + new.said.unreviewed
                if without(news, held) or among(entry.rejected, held) or self._unread(new, news):
                    yield new

    def step(self, target: Target, suggested: Tags, editor: Editor) -> Step:
        """Give a file the photo's complete set of tags."""
        entry, said = target.record.entry, target.said
        # A keyword that is the user's own in this file is never marked, lest it be removed later.
        marked = without(said.unreviewed + without(suggested, said.tags), entry.rejected)
        unreviewed = self._spelled(without(marked, entry.tags))
        edit = Edit(self._spelled(entry.tags + suggested + unreviewed), entry.rejected, unreviewed)
        news = entry.accepted + suggested
        is_first = target.beneath is not None and not is_sidecar(target.beneath.path)
        if is_first:
            # It hides the keywords in the image, and so drops those that it does not repeat.
            edit = replace(edit, remove=without(said.tags, edit.add))
        if foreseen := editor.foresee(target, edit, news):
            return foreseen
        path, before = editor.read(target)
        if before and not is_sidecar(target.path):
            return Step(target, path, before, editor.edit(target.path, before, edit, said), news)
        source = editor.root / target.beneath.path if target.beneath else path
        if is_first:
            foreign = without(said.machine_tags, said.unreviewed + entry.rejected)
            work = partial(new_sidecar, source, Edit(edit.add + foreign, (), unreviewed))
        else:
            work = partial(edit_sidecar, before or source.read_bytes(), edit, said)
        return Step(target, path, before, None, news, work=work)

    def _new_sidecar(
        self, record: Record, photo: PhotoFiles, image: File, own: Sequence[File]
    ) -> Target | None:
        """The sidecar that `image` lacks. It starts from the one that it will hide, if any."""
        sidecars = newest_first(sidecars_of(image, photo))
        if any(is_read_by(self._reader, file, image) for file in sidecars if file in own):
            return None
        name = long_name(image)
        if self._application == "lightroom":
            if len(photo.images) > 1 and image == photo.images[0]:
                # Lightroom takes a pair for its RAW alone.
                return None
            if self._namesakes[fold_name(short_name(image))] == 1:
                name = short_name(image)
        if any(fold_name(file.path) == fold_name(name) for file in photo.sidecars):
            return None
        return Target(record, photo, name, next(iter(sidecars), image))

    def _unread(self, new: Target, news: Tags) -> bool:
        """Whether the `news` would lie only in a sidecar that the application ignores."""
        beneath = new.beneath.path if new.beneath else ""
        return bool(news) and self._owners[beneath] == 1

    def _spelled(self, tags: Iterable[str]) -> Tags:
        return distinct(self._spellings.get(key(tag), tag) for tag in tags)


def open_suggestions(record: Record, suggested: Iterable[str]) -> Tags:
    """The suggestions on which the user has not decided, not even since they were made."""
    entry = record.entry
    return without(distinct(filter(None, map(tidy, suggested))), entry.tags + entry.rejected)
