"""The library's results as JSON."""

import json
from datetime import datetime
from typing import Any

from fastapi import Response

from kintag.library.writing.results import Writing

_LISTED_FILES = 200


def answer(result: object) -> Response:
    """Escaped to ASCII, since a file's name may hold bytes that are no text."""
    return Response(json.dumps(result, default=_plain), media_type="application/json")


def report(writing: Writing) -> Response:
    """The first files that a write or an undo changes, or fails on, and how many there are."""
    failed = [{"file": file, "cause": cause} for file, cause in writing.failed.items()]
    return answer(
        {
            "changes": writing.changes[:_LISTED_FILES],
            "total": len(writing.changes),
            "failed": failed[:_LISTED_FILES],
            "failures": len(failed),
            "notes": writing.notes,
        }
    )


def _plain(value: object) -> str | dict[str, Any]:
    return value.isoformat() if isinstance(value, datetime) else vars(value)
