"""What `kintag tag` and `kintag list` say."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from kintag.library.results import Photo, Standing, Tagging, TagReport

SAVE_YOUR_TAGS = """\
If you have tagged these photos, the tags are still in your application's catalogue. To save them:
  Lightroom  select the photos, then Metadata > Save Metadata to Files
  digiKam    turn on Tags in Settings > Metadata > Behavior, then Album > Write Metadata to Files"""

_ROWS = 10
_NAMES = 8
_MANY = 100
_OTHERS: dict[Standing, str] = {
    "by name": "Suggested from the name",
    "event": "Suggested by time and place",
    "needs examples": "Need examples from more shoots",
    "not visible": "Cannot be told from the pixels",
    "person": "People, left for you to review",
    "never": "Never suggested, as you asked",
}


def count(number: int, thing: str) -> str:
    """`1 photo`, `2,000 photos`."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def photo_line(path: str, tags: Sequence[str], photo: Photo | None = None) -> str:
    """A photo on one line, with its date, place and creator if `photo` is given."""
    facts = []
    if photo:
        place = None if photo.lat is None else f"{photo.lat:.4f} {photo.lon:.4f}"
        facts = [photo.taken and f"{photo.taken:%Y-%m-%d %H:%M}", place, photo.creator]
    known = ", ".join(fact for fact in facts if fact)
    return "  ".join(part for part in (path, "; ".join(tags), known and f"({known})") if part)


def summary(tagging: Tagging, folder: Path, options: list[str], out: Path | None) -> Iterator[str]:
    """The lines that end a run, which had these other `options`."""
    yield from _totals(tagging)
    reports = sorted(tagging.tags, key=lambda report: (-report.suggested, -report.examples))
    if trusted := [report for report in reports if report.standing == "trusted"]:
        yield from ["", *_table(trusted)]
    yield ""
    # Of the hundreds of starter tags, only those that were suggested are of interest.
    if sum(not report.examples for report in reports) > _MANY:
        reports = [report for report in reports if report.suggested or report.examples]
    for standing, title in _OTHERS.items():
        if names := [_counted(report) for report in reports if report.standing == standing]:
            yield f"{title}: {_first(names, _NAMES)}"
    if tagging.learned_from and not any(report.suggested for report in reports):
        yield "Until you have tagged more, --starter gives you everyday tags."
    if tagging.skipped:
        yield f"Skipped {count(len(tagging.skipped), 'file')}: {_first(list(tagging.skipped), 3)}"
    if not tagging.learned_from:
        yield from ["", SAVE_YOUR_TAGS]
    yield from ["", *_next_steps(str(folder), options, reports, out)]


def _totals(tagging: Tagging) -> Iterator[str]:
    photos = count(len(tagging.photos), "photo")
    if tagging.learned_from:
        learned = sum(report.examples > 0 for report in tagging.tags)
        yield f"Learned {count(learned, 'tag')} from {count(tagging.learned_from, 'tagged photo')}."
    else:
        yield f"No photo has a tag yet, so Kintag went by {count(len(tagging.tags), 'tag name')}."
    suggested = sum(report.suggested for report in tagging.tags)
    yield f"Made {count(suggested, 'confident suggestion')} for {photos}."


def _table(reports: Sequence[TagReport]) -> Iterator[str]:
    def percent(share: float | None) -> str:
        return "-" if share is None else f"{min(share, 0.99):.0%}"

    shown = reports[:_ROWS]
    width = max(len(name) for name in ["Tags it knows well", *(f"  {r.tag}" for r in shown)])
    yield f"{'Tags it knows well':{width}}  examples  suggested  precision  recall"
    for r in shown:
        figures = (
            f"{r.examples:10,}{r.suggested:11,}{percent(r.precision):>11}{percent(r.recall):>8}"
        )
        yield f"{'  ' + r.tag:{width}}{figures}"
    if len(reports) > _ROWS:
        yield f"  and {len(reports) - _ROWS:,} more (--json lists them all)"


def _counted(report: TagReport) -> str:
    if report.suggested:
        return f"{report.tag} ({report.suggested:,})"
    if report.standing == "needs examples":
        return f"{report.tag} (has {count(report.shoots, 'shoot')})"
    return report.tag


def _first(names: Sequence[str], most: int) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _next_steps(
    folder: str, options: list[str], reports: Sequence[TagReport], out: Path | None
) -> Iterator[str]:
    if out:
        yield f"Wrote {out}."
    yield "Next:"
    if not out:
        yield f"  kintag tag {shlex.join([folder, *options])} --out suggestions.csv"
    yield f"  kintag search {shlex.join([folder, reports[0].tag if reports else 'a sunny day'])}"
