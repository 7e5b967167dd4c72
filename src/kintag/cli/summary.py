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
_OTHERS: dict[Standing, str] = {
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


def summary(tagging: Tagging, folder: Path, out: Path | None) -> Iterator[str]:
    """The lines that end a run."""
    yield from _totals(tagging)
    trusted = [report for report in tagging.tags if report.standing == "trusted"]
    trusted.sort(key=lambda report: (-report.suggested, -report.examples))
    if known := [report for report in trusted if report.examples]:
        yield from ["", *_table(known)]
    lists = {"From the name alone": [r for r in trusted if not r.examples and r.suggested]}
    for standing, title in _OTHERS.items():
        reports = (report for report in tagging.tags if report.standing == standing)
        lists[title] = sorted(reports, key=lambda report: -report.examples)
    if not tagging.learned_from and len(tagging.tags) > 100:
        del lists[_OTHERS["needs examples"]]
    yield ""
    yield from (f"{title}: {_names(reports)}" for title, reports in lists.items() if reports)
    if tagging.skipped:
        yield f"Skipped {count(len(tagging.skipped), 'file')}: {_first(list(tagging.skipped), 3)}"
    if not tagging.learned_from:
        yield from ["", SAVE_YOUR_TAGS]
    yield from ["", *_next_steps(shlex.quote(str(folder)), trusted, out)]


def _totals(tagging: Tagging) -> Iterator[str]:
    photos = count(len(tagging.photos), "photo")
    if tagging.learned_from:
        learned = sum(report.examples > 0 for report in tagging.tags)
        yield f"Learned {count(learned, 'tag')} from {count(tagging.learned_from, 'tagged photo')}."
    else:
        yield f"No photo has a tag yet, so Kintag went by the names of {count(len(tagging.tags), 'tag')}."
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


def _names(reports: Sequence[TagReport]) -> str:
    return _first(
        [f"{r.tag} ({n:,})" if (n := r.examples or r.suggested) else r.tag for r in reports], _NAMES
    )


def _first(names: Sequence[str], most: int) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _next_steps(folder: str, trusted: Sequence[TagReport], out: Path | None) -> Iterator[str]:
    if out:
        yield f"Wrote {out}."
    yield "Next:"
    if not out:
        yield f"  kintag tag {folder} --out suggestions.csv"
    yield f"  kintag search {folder} {shlex.quote(trusted[0].tag if trusted else 'a sunny day')}"
