"""Large, seeded, synthetic inputs for the benchmarks.

python benchmarks/synthetic.py 150000 photos.parquet

They have the shape of real collections, so times and memory carry over. Quality figures do not.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from kintag.tags.starter import starter_tags

PLACES = {
    "london": (51.5, -0.1), "newyork": (40.7, -74.0), "paris": (48.9, 2.4),
    "tokyo": (35.7, 139.7), "sanfrancisco": (37.8, -122.4), "berlin": (52.5, 13.4),
    "rome": (41.9, 12.5), "barcelona": (41.4, 2.2), "chicago": (41.9, -87.6),
    "sydney": (-33.9, 151.2), "toronto": (43.7, -79.4), "seattle": (47.6, -122.3),
    "amsterdam": (52.4, 4.9), "beijing": (39.9, 116.4), "istanbul": (41.0, 29.0),
    "vienna": (48.2, 16.4), "lisbon": (38.7, -9.1), "bangkok": (13.8, 100.5),
    "scotland": (56.8, -4.2), "iceland": (64.9, -18.6), "kenya": (0.2, 37.9),
    "peru": (-9.2, -75.0), "india": (21.1, 78.9), "brazil": (-14.2, -51.9),
}  # fmt: skip
CAMERAS = ("canon", "nikon", "iphone", "sony", "olympus", "pentax", "leica", "d90", "eos")
LICENSES = ("CC BY", "CC BY-SA", "CC BY-NC", "CC BY-NC-SA", "CC BY-NC-ND", "All rights reserved")
YEARS = np.arange(2004, 2015)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]

PHOTOS_A_USER, PHOTOS_A_SHOOT, BULK_USERS = 50, 6, 0.15
TOPICS, TAGS_A_TOPIC, TOPICAL = 400, 60, 0.75
# Under Zipf's law with this exponent, the vocabulary grows as the photos to the power 0.89.
EXPONENT = 1.125


def table(photos: int, seed: int = 0) -> pl.DataFrame:
    """A collection with id, tags, user, taken, lat, lon and license.

    Users take shoots, each on one topic, and some tag a whole shoot alike. There are about
    100,000 distinct tags among 150,000 photos, and a million among 2 million.
    """
    rng = np.random.default_rng(seed)
    users, shoots = max(photos // PHOTOS_A_USER, 1), max(photos // PHOTOS_A_SHOOT, 1)
    shoot = np.sort(_draw(rng, rng.lognormal(0, 1, shoots), photos))
    owner = np.sort(_draw(rng, rng.lognormal(0, 1.5, users), shoots))
    user = owner[shoot]
    travels = rng.random(shoots) < 0.3
    place = np.where(
        travels, _zipf(rng, len(PLACES), shoots), _zipf(rng, len(PLACES), users)[owner]
    )
    spot = np.array(list(PLACES.values()))[place] + rng.normal(0, 0.2, (shoots, 2))
    spot[rng.random(shoots) < 0.5] = np.nan
    first, last = (np.datetime64(str(year), "s").astype(int) for year in YEARS[[0, -1]])
    seconds = rng.integers(first, last, shoots)[shoot] + rng.integers(0, 3 * 3600, photos)
    taken = pl.from_epoch(pl.Series(seconds), "s")

    # A bulk tagger's photos take the tags of the first photo of their shoot.
    bulk = (rng.random(users) < BULK_USERS)[user]
    sources, source = np.unique(
        np.where(bulk, np.searchsorted(shoot, shoot), np.arange(photos)), return_inverse=True
    )
    circumstantial = [
        (pl.Series(list(PLACES)).gather(place[shoot]), 0.3),
        (taken.dt.year().cast(str), 0.15),
        (pl.Series(CAMERAS).gather(_zipf(rng, len(CAMERAS), users)[user]), 0.15),
    ]
    pairs = [_subjects(rng, _zipf(rng, TOPICS, shoots, 20)[shoot[sources]])]
    for names, share in circumstantial:
        rows = np.flatnonzero(rng.random(len(sources)) < share)
        pairs.append(pl.DataFrame({"row": rows, "tag": names.gather(sources[rows])}))
    tags = (
        pl.concat(pairs).unique(maintain_order=True).group_by("row", maintain_order=True).agg("tag")
    )
    return pl.DataFrame(
        {
            "id": "p" + pl.Series(np.arange(photos)).cast(str),
            "tags": tags["tag"].gather(source),
            "user": "u" + pl.Series(user).cast(str),
            "taken": taken,
            "lat": pl.Series(spot[shoot, 0].round(4), nan_to_null=True),
            "lon": pl.Series(spot[shoot, 1].round(4), nan_to_null=True),
            "license": pl.Series(LICENSES).gather(_zipf(rng, len(LICENSES), users)[user]),
        }
    )


def embeddings(
    real: np.ndarray, photos: int, tags: int = 420, seed: int = 0
) -> tuple[np.ndarray, sparse.csr_array]:
    """Unit vectors (photos, width) in float16, and labels (photos, tags) that follow them.

    Each is a blend of two `real` ones, plus noise with the real ones' covariance, so the copies
    of one photo do not huddle together. A tag is a direction; about 3.5 apply to a photo.
    """
    rng = np.random.default_rng(seed)
    real = np.asarray(real, np.float32)
    centre = real.mean(axis=0)
    spread = real - centre
    variances, axes = np.linalg.eigh(spread.T @ spread / len(real))
    colour = (axes * np.sqrt(variances.clip(0))).T
    directions = spread[rng.integers(len(real), size=(tags, 3))].sum(axis=1).T
    directions /= (spread @ directions).std(axis=0)

    def draw(count: int) -> tuple[np.ndarray, np.ndarray]:
        main, other = (spread[rng.integers(len(real), size=count)] for _ in range(2))
        noise = rng.standard_normal(main.shape, np.float32) @ colour
        offsets = 0.75 * main + 0.4 * other + 0.53 * noise
        evidence = offsets @ directions + 0.5 * rng.standard_normal((count, tags), np.float32)
        vectors = centre + offsets
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), evidence

    shares = 1 / (np.arange(tags) + 10)
    shares = np.minimum(3.5 * shares / shares.sum(), 0.4)
    pilot = np.sort(draw(8192)[1], axis=0)
    thresholds = pilot[((1 - shares) * len(pilot)).astype(int), np.arange(tags)]
    vectors, labels = np.empty((photos, real.shape[1]), np.float16), []
    for start in range(0, photos, 8192):
        vectors[start : start + 8192], evidence = draw(min(8192, photos - start))
        labels.append(sparse.csr_array(evidence > thresholds))
    return vectors, sparse.vstack(labels, format="csr")


def real_embeddings(collection: Path) -> np.ndarray:
    """The `fast` embeddings (photos, width) of a collection, such as MIRFLICKR's photos.jsonl."""
    from kintag.collection.read import read_collection
    from kintag.features.embedding import Embedder
    from kintag.features.extract import extract

    paths = [Path(path) for path in read_collection(collection).photos["path"]]
    return extract(paths, Embedder("fast")).vectors(paths).astype(np.float32)


def _subjects(rng: np.random.Generator, topic: np.ndarray) -> pl.DataFrame:
    """(row, tag) pairs, at least one a row, mostly from the row's topic and else from anywhere."""
    words = _words()
    row = np.repeat(np.arange(len(topic)), 1 + rng.negative_binomial(2, 0.25, len(topic)))
    topics = _zipf(rng, 10 * len(words), TOPICS * TAGS_A_TOPIC, 30).reshape(TOPICS, -1)
    topics[:, :5] = _zipf(rng, len(words), TOPICS * 5, 100).reshape(TOPICS, -1)
    ranks = np.where(
        rng.random(len(row)) < TOPICAL,
        topics[topic[row], _zipf(rng, TAGS_A_TOPIC, len(row), 3)],
        np.floor(10 * (1 - rng.random(len(row))) ** (-1 / (EXPONENT - 1))) - 10,
    )
    ranks, tag = np.unique(ranks, return_inverse=True)
    known = ranks[ranks < len(words)].astype(int)
    names = pl.concat([pl.Series(words).gather(known), _made_up(len(ranks) - len(known))])
    return pl.DataFrame({"row": row, "tag": names.gather(tag)})


def _words() -> list[str]:
    """English nouns, the commonest first, and then some of their plurals."""
    nouns = [tag.lower() for tag in starter_tags() if " " not in tag]
    return nouns + [f"{noun}s" for noun in nouns[::2] if noun[-1] not in "hsxy"]


def _made_up(count: int) -> pl.Series:
    """Distinct words of four syllables."""
    base = len(SYLLABLES)
    numbers = (np.arange(count) + 1) * 7_368_787 % base**4
    parts = [pl.Series(SYLLABLES).gather(numbers // base**place % base) for place in range(4)]
    return parts[0] + parts[1] + parts[2] + parts[3]


def _zipf(rng: np.random.Generator, kinds: int, count: int, offset: int = 1) -> np.ndarray:
    return _draw(rng, 1 / (np.arange(kinds) + offset), count)


def _draw(rng: np.random.Generator, weights: np.ndarray, count: int) -> np.ndarray:
    return rng.choice(len(weights), count, p=weights / weights.sum())


if __name__ == "__main__":
    table(int(sys.argv[1])).write_parquet(sys.argv[2])
