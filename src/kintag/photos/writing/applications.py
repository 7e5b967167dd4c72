"""The photo applications that Kintag writes for."""

from typing import Literal

Application = Literal["lightroom", "digikam", "darktable", "immich"]

NAMES: dict[Application, str] = {
    "lightroom": "Lightroom",
    "digikam": "digiKam",
    "darktable": "darktable",
    "immich": "Immich",
}
