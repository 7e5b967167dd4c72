"""A photo in a search's reply, as a row of the table. Nothing in a reply is taken on trust."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias
from urllib.parse import quote

from kintag.collection.licenses import CREATIVE_COMMONS, license_url
from kintag.photos.circumstances import parse_date, place
from kintag.tags.tag_list import MAX_TAG_LENGTH, MAX_TAGS

Row: TypeAlias = dict[str, Any]

SIZES = "6k", "5k", "4k", "3k", "k", "h", "l", "c", "z", "m", "w", "n", "s"
"""As the API calls them, from 6,144 pixels down to 240. The original, `o`, is never asked for."""


def as_row(photo: Mapping[str, Any], trusted: Callable[[str], bool]) -> Row | None:
    """None unless it is a Creative Commons photo with a place, user, time, tag and image."""

    def said(name: str) -> str:
        value = photo.get(name)
        text = str(value) if isinstance(value, str | int | float) else ""
        return text.encode(errors="replace").decode().strip()

    number, user, license_ = said("id"), said("owner"), CREATIVE_COMMONS.get(said("license"))
    tags = [tag for tag in dict.fromkeys(said("tags").split()) if len(tag) <= MAX_TAG_LENGTH]
    taken = None if said("datetakenunknown") == "1" else parse_date(said("datetaken"))
    where = _place(said("latitude"), said("longitude"))
    url = next(filter(trusted, filter(None, (said(f"url_{size}") for size in SIZES))), None)
    # The id names the image's file, so it must be nothing but a number.
    if not re.fullmatch(r"[0-9]{1,20}", number) or said("media") not in ("photo", ""):
        return None
    if not (user and license_ and 0 < len(tags) <= MAX_TAGS and taken and where and url):
        return None
    return {
        "id": number,
        "tags": tags,
        "user": user,
        "taken": str(taken),
        "lat": where[0],
        "lon": where[1],
        "license": license_,
        "license_url": license_url(license_),
        "title": said("title"),
        "author": said("ownername") or user,
        "page": f"https://www.flickr.com/photos/{quote(user, safe='@')}/{number}",
        "url": url,
    }


def _place(latitude: str, longitude: str) -> tuple[float, float] | None:
    try:
        return place(float(latitude), float(longitude))
    except ValueError:
        return None
