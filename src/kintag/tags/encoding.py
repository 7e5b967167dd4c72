"""Tags from bytes that do not say how they are encoded."""

from collections.abc import Sequence

import charset_normalizer


def decode_text(data: bytes, encodings: Sequence[str]) -> str | None:
    """`data` in the first of the `encodings` that it is valid in, or None."""
    # Tags are not prose, so how tidy a reading looks says nothing: `©2012` would be misread.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=list(encodings), threshold=100, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: encodings.index(match.encoding), default=None)
    return None if match is None else str(match)
