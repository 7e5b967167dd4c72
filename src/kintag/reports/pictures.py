"""Charts and photos as data addresses, so that a report is one file."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from kintag.photos.decode import decode

_THUMBNAIL_SIDE = 200


def chart_address(figure: Figure) -> str:
    """`figure` as SVG. The same figure always gives the same bytes."""
    file = BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "kintag"}):
        figure.savefig(file, format="svg", metadata={"Date": None}, transparent=True)
    return _address("image/svg+xml", file)


def photo_address(path: str) -> str:
    """A thumbnail of the photo at `path`."""
    image, file = decode(Path(path), _THUMBNAIL_SIDE).image, BytesIO()
    image.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    image.save(file, "JPEG", quality=85)
    return _address("image/jpeg", file)


def _address(kind: str, file: BytesIO) -> str:
    return f"data:{kind};base64,{b64encode(file.getvalue()).decode()}"
