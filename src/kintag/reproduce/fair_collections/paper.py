"""What the paper reports."""

from kintag.fairness.audit.findings import Row

_TABLE_1 = (
    ("Collection", "Images", "Tags", "Ambiguity", "Time/Loc", "Free", "Size", "Train", "Test",
     "I/T"),
    ("Corel", 5_000, 374, 0.096, "no", "no", 160, 4_500, 500, 88),
    ("ESP", 22_000, 269, 0.097, "no", "yes", 156, 20_000, 2_000, 377),
    ("IAPR", 20_000, 291, 0.127, "yes", "yes", 417, 18_000, 2_000, 386),
    ("Flickr-AIA", 312_000, 420, 0.0, "yes", "yes", 719, 292_000, 20_000, 2_304),
)  # fmt: skip
_TABLE_3 = (
    ("Collection", "Training", "Test", "Tags", "Free", "Ground truth"),
    ("Sigurbjörnsson", 52_000_000, 331, 3_700_000, "no", "crowdsourced"),
    ("Garg", 50_000_000, 9_000, None, "no", "user tags"),
    ("Flickr-PTR", 2_000_000, 1_000, 1_000_000, "yes", "clustered user tags"),
)

TABLE_1: dict[str, Row] = {row[0]: dict(zip(_TABLE_1[0], row, strict=True)) for row in _TABLE_1[1:]}
"""By collection. The numbers of photos are rounded."""
TABLE_2 = {
    "Corel": ("field/lawn", "field/plain", "polar/arctic", "ice/frost", "ocean/sea"),
    "ESP": ("circle/ring", "home/house", "rock/stone", "baby/child", "child/kid"),
    "IAPR": ("woman/adult", "building/skyscraper", "rock/stone", "bush/shrub"),
}
TABLE_3: list[Row] = [dict(zip(_TABLE_3[0], row, strict=True)) for row in _TABLE_3[1:]]
USED_TOGETHER = {
    ("newyork", "nyc"): 0.52,
    ("newyork", "ny"): 0.43,
    ("newyork", "newyorkcity"): 0.35,
}
"""Section 4.2: of the photos with the first tag, the share that have the second too."""


def counterpart(name: str) -> str | None:
    """The collection in Table 1 whose name `name` starts with, as `espgame` does with ESP."""
    name = name.casefold().removeprefix("flickr-")
    starts = {known: known.casefold().removeprefix("flickr-") for known in TABLE_1}
    return next((known for known, start in starts.items() if name.startswith(start)), None)
