"""When and where a photo was taken, from the spellings that files use."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, time

_DATE = re.compile(
    r"\s*(\d{4})[-:/.]?(\d\d)[-:/.]?(\d\d)(?:[T\s]+(\d\d)[:.]?(\d\d)(?:[:.]?(\d\d))?)?"
)
_FIRST_PHOTOGRAPH = 1826
# Where clocks that were never set begin.
_UNSET = {datetime(year, 1, 1) for year in (1900, 1904, 1970, 1980, 2000)} | {
    datetime(1899, 12, 30)
}
_NUMBER = re.compile(r"(\d+(?:\.\d*)?)(?:/(\d+))?")


def parse_date(text: str) -> datetime | None:
    """An EXIF, XMP or IPTC date as the clock on the spot showed it, or None for nonsense."""
    match = _DATE.match(text)
    if not match:
        return None
    year, month, day, hour, minute, second = (int(part) for part in match.groups("0"))
    try:
        date = datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None
    plausible = _FIRST_PHOTOGRAPH <= year <= datetime.now().year + 1
    return date if plausible and date not in _UNSET else None


def best_date(dates: Iterable[datetime | None]) -> datetime | None:
    """The first date. If it has no time of day, a later one of the same day supplies it."""
    best = None
    for date in dates:
        if date and (best is None or date.date() == best.date()):
            best = date
            if best.time() != time():
                break
    return best


def degrees(parts: Sequence[float], side: str) -> float | None:
    """Degrees, minutes and seconds as one number, negative to the south and west."""
    if not parts:
        return None
    value = sum(abs(part) / 60.0**place for place, part in enumerate(parts[:3]))
    return -value if side.upper() in ("S", "W") or parts[0] < 0 else value


def parse_degrees(text: str) -> float | None:
    """An XMP coordinate: `52,27.58N`, `52,27,35N` or `-122.25`."""
    text = text.strip()[:100]
    parts = [float(a) / (float(b or 1) or 1) for a, b in _NUMBER.findall(text)]
    return degrees(parts, "S" if text.startswith("-") else text[-1:])


def place(lat: float | None, lon: float | None) -> tuple[float, float] | None:
    """The coordinates if they are on Earth. Receivers without a fix write 0, 0."""
    if lat is None or lon is None or not (lat or lon):
        return None
    return (lat, lon) if abs(lat) <= 90 and abs(lon) <= 180 else None
