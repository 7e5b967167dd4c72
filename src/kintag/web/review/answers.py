"""The library's results as JSON."""

import json
from datetime import datetime
from itertools import islice
from typing import Any

from fastapi import Response

from kintag.library.review.results import Page
from kintag.library.writing.notes import EMBED
from kintag.library.writing.results import Writing

_LISTED_FILES = 200
_EMBED_BOX = "“Embed the tags”"


def answer(result: object) -> Response:
    """Escaped to ASCII, since a file's name may hold bytes that are no text."""
    return Response(json.dumps(result, default=_plain), media_type="application/json")


def report(writing: Writing) -> Response:
    """The first files that a write or an undo changes, or fails on, and how many there are."""
    return answer(
        {
            "changes": Page(writing.changes[:_LISTED_FILES], len(writing.changes)),
            "failed": causes(writing.failed),
            "notes": [note.replace(EMBED, _EMBED_BOX) for note in writing.notes],
            "application": writing.application,
        }
    )


def causes(by_file: dict[str, str]) -> Page[str]:
    """The first files that could not be used, each with its cause."""
    first = islice(by_file.items(), _LISTED_FILES)
    return Page([f"{file}: {cause}" for file, cause in first], len(by_file))


def _plain(value: object) -> str | dict[str, Any]:
    return value.isoformat() if isinstance(value, datetime) else vars(value)
