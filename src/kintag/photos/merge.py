"""One photo's metadata from that of its images and sidecars."""

from collections.abc import Iterable, Mapping, Sequence

from kintag.photos.circumstances import best_date
from kintag.photos.find import File, PhotoFiles, sidecars_of
from kintag.photos.keywords import distinct, explained_by
from kintag.photos.metadata import Metadata
from kintag.photos.span import summarise
from kintag.tags.spelling import key

Readings = Mapping[str, Metadata]


def merge(
    photo: PhotoFiles,
    readings: Readings,
    before: Readings | None = None,
    tags_before: Sequence[str] = (),
) -> Metadata:
    """The metadata of `photo`.

    `readings` holds what each of its readable files says now, by path. On first sight a sidecar
    with keywords wins over its image. Later, `before` holds this photo's readings at the last scan,
    and each file's changes since then are applied to `tags_before`. A file that is unreadable for
    now changes nothing; keep its last reading in `before` for the day that it is readable again.
    """
    paths = [file.path for file in (*newest_first(photo.sidecars), *photo.images)]
    damage = [readings[path].damage or "" for path in paths if path in readings]
    known = {**(before or {}), **readings}
    now = {path: known[path] for path in paths if path in known}
    sources = list(now.values())
    gathered = (
        _apply_changes(photo, now, before, tags_before) if before else _first_sight(photo, now)
    )
    tags = _fold(distinct(gathered), sources)
    machine_tags = distinct(tag for source in sources for tag in source.machine_tags)
    unreviewed = distinct(tag for source in sources for tag in source.unreviewed)
    placed = next((source for source in sources if source.lat is not None), Metadata())
    return Metadata(
        tags=tags,
        machine_tags=tuple(_without(machine_tags, _keys(tags))),
        unreviewed=tuple(_without(unreviewed, _keys(tags))),
        people=distinct(name for source in sources for name in source.people),
        taken=best_date(source.taken for source in sources),
        lat=placed.lat,
        lon=placed.lon,
        creator=next((source.creator for source in sources if source.creator), None),
        damage=summarise([cause for cause in damage if cause]),
    )


def newest_first(files: Iterable[File]) -> list[File]:
    """Sidecars in the order in which they win."""
    # Copying can level the times; then `IMG.jpg.xmp`, which names its image, beats `IMG.xmp`.
    return sorted(files, key=lambda file: (-file.modified_ns, -len(file.path), file.path))


def _keys(tags: Iterable[str]) -> set[str]:
    return {key(tag) for tag in tags}


def _without(tags: Iterable[str], keys: set[str]) -> list[str]:
    return [tag for tag in tags if key(tag) not in keys]


def _rankings(photo: PhotoFiles, now: Readings) -> list[list[str]]:
    """For each image that has tags, the files with tags that speak for it, the winner first."""
    rankings = (
        [
            file.path
            for file in (*newest_first(sidecars_of(image, photo)), image)
            if file.path in now and now[file.path].tags
        ]
        for image in photo.images
    )
    return [ranking for ranking in rankings if ranking]


def _own_tags(path: str, now: Readings) -> list[str]:
    """A file's tags, less those that another file knows to be a machine's."""
    marked = _keys(tag for source in now.values() for tag in source.machine_tags)
    return _without(now[path].tags, marked)


def _first_sight(photo: PhotoFiles, now: Readings) -> list[str]:
    return [tag for winner, *_ in _rankings(photo, now) for tag in _own_tags(winner, now)]


def _apply_changes(
    photo: PhotoFiles, now: Readings, before: Readings, tags_before: Sequence[str]
) -> list[str]:
    """`tags_before` with every file's changes. An addition beats a removal."""
    added: list[str] = []
    removed: set[str] = set()
    afresh = _first_sight(photo, now)
    for path, old in before.items():
        if path not in now:
            # A file that is gone takes its own tags along, and uncovers those that it hid.
            removed |= _keys(old.tags) - _keys(tag for new in now.values() for tag in new.tags)
            added += afresh if old.tags else []
            continue
        new = now[path]
        added += sorted(set(new.tags) - set(old.tags))
        # Keywords that could not be read were not removed.
        if new.tags or new.damage in (None, old.damage):
            removed |= _keys(old.tags) - _keys(new.tags)
    for winner, *losers in _rankings(photo, now):
        if winner not in before:
            added += _own_tags(winner, now)
            hidden = (tag for path in losers if path in before for tag in before[path].tags)
            removed |= _keys(hidden) - _keys(afresh)
    return added + _without(tags_before, removed)


def _fold(tags: Sequence[str], sources: Sequence[Metadata]) -> tuple[str, ...]:
    """Fold one file's flat words into another's paths, unless some file has both on purpose."""
    folded = explained_by(tags)
    for source in sources:
        folded -= _keys(source.tags) & explained_by(source.tags)
    return tuple(_without(tags, folded))
