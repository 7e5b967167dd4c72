"""The two papers' feature sets, from photo files."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from pathlib import Path

import numpy as np
import xxhash
from scipy import sparse

from kintag.arrays import Floats, Mask, Pixels, Sparse
from kintag.errors import KintagError
from kintag.features.cache import FeatureCache
from kintag.features.classic import colour, gabor, gist, haar
from kintag.features.classic.extractor import Descriptors
from kintag.features.classic.patches import describe_patches
from kintag.features.classic.pixels import BANDS, SIDE, working_copy
from kintag.features.classic.words import SHAPES, Bag, learn_words
from kintag.features.extract import Extraction
from kintag.features.feature_set import Feature, FeatureSet
from kintag.photos.decode import decode
from kintag.progress import Progress, silent

OnSkip = Callable[[Path, str], None]
"""Called with a file that is left out, and why."""

_VERSION = 1
_PHOTOS_FOR_WORDS = 1000


def _whole_photo(rgb: Pixels) -> Iterator[Floats]:
    yield gist.gist(rgb)
    yield from (colour.colour_histogram(rgb, space) for space in colour.SPACES)
    yield from (colour.banded_colour_histogram(rgb, space) for space in colour.SPACES)


_COLOURS: dict[str, int] = dict.fromkeys(colour.SPACES, colour.BINS**3)
_BANDED_COLOURS = {f"{space}-bands": BANDS * colour.BINS_IN_BANDS**3 for space in colour.SPACES}
_WHOLE_PHOTO = Descriptors(
    f"gist-colour-{_VERSION}",
    "Computing Gist and colours",
    {"gist": gist.WIDTH} | _COLOURS | _BANDED_COLOURS,
    _whole_photo,
)
_TEXTURES = Descriptors(
    f"gabor-haar-{_VERSION}",
    "Computing textures",
    {"gabor": gabor.WIDTH, "gabor-q": gabor.WIDTH, "haar": haar.WIDTH, "haar-q": haar.WIDTH},
    lambda rgb: (*gabor.gabor(rgb), *haar.haar(rgb)),
)


def classic_features(
    paths: Sequence[Path],
    training: Mask,
    progress: Progress = silent,
    on_skip: OnSkip | None = None,
) -> FeatureSet:
    """The 15 features of the TagProp paper's section 3.3, a row for each path, in order.

    Visual words come from the photos marked in `training` (paths,) alone. An unreadable file is an
    error unless `on_skip` is given; then it is passed to that and has no row.
    """
    whole = _WHOLE_PHOTO.extract(paths, progress)
    teachers = {whole.digests[p]: p for p in compress(paths, training) if p in whole.digests}
    usable = _usable(paths, whole, on_skip)
    bags = _bags(_words(teachers, progress))
    local = bags.extract(usable, progress)
    usable = _usable(usable, local, on_skip)

    features = [Feature("gist", _WHOLE_PHOTO.dense(whole, usable, "gist"), "l2")]
    colours = _WHOLE_PHOTO.histograms(whole, usable, [*_COLOURS, *_BANDED_COLOURS])
    features += [Feature(name, values, "l1") for name, values in colours.items()]
    for name, banded in bags.histograms(local, usable, list(SHAPES)).items():
        features.append(Feature(name, _merge_bands(banded), "chi2"))
        features.append(Feature(f"{name}-bands", banded, "chi2"))
    return FeatureSet(tuple(features))


def jec_features(
    paths: Sequence[Path], progress: Progress = silent, on_skip: OnSkip | None = None
) -> FeatureSet:
    """JEC's seven features, a row for each path. `on_skip` is as for `classic_features`."""
    whole = _WHOLE_PHOTO.extract(paths, progress)
    usable = _usable(paths, whole, on_skip)
    textures = _TEXTURES.extract(usable, progress)
    usable = _usable(usable, textures, on_skip)

    colours = _WHOLE_PHOTO.histograms(whole, usable, list(_COLOURS))
    features = [Feature(n, values, "kl" if n == "lab" else "l1") for n, values in colours.items()]
    features += [Feature(n, _TEXTURES.dense(textures, usable, n), "l1") for n in _TEXTURES.widths]
    return FeatureSet(tuple(features))


def _usable(paths: Sequence[Path], found: Extraction, on_skip: OnSkip | None) -> list[Path]:
    for path in (path for path in paths if path in found.skipped):
        if on_skip is None:
            raise KintagError(f"{path}: {found.skipped[path]}")
        on_skip(path, found.skipped[path])
    usable = [path for path in paths if path not in found.skipped]
    if not usable:
        raise KintagError("There is no readable photo to compute features of. Check the paths.")
    return usable


def _words(teachers: dict[bytes, Path], progress: Progress) -> dict[str, Floats]:
    """The vocabularies of some training photos, given by digest."""
    if not teachers:
        raise KintagError("Visual words need a readable training photo, and there is none.")
    # Digests are as good as random, and do not change with the photos' names or order.
    sample = sorted(teachers)[:_PHOTOS_FOR_WORDS]
    key = xxhash.xxh3_128_digest(b"".join(sample))
    stores = {
        name: FeatureCache(f"words-{name}-{_VERSION}", count * width, np.float32)
        for name, (count, width) in SHAPES.items()
    }

    def photos() -> Iterator[Pixels]:
        for done, digest in enumerate(sample, 1):
            yield working_copy(decode(teachers[digest], SIDE).image)
            progress("Sampling patches", done, len(sample))

    if not all(key in store for store in stores.values()):
        for name, words in learn_words(photos(), progress).items():
            stores[name].add([key], words.reshape(1, -1))
    return {name: store.get([key]).reshape(SHAPES[name]) for name, store in stores.items()}


def _bags(words: dict[str, Floats]) -> Descriptors:
    bags = {name: Bag(vocabulary) for name, vocabulary in words.items()}
    digest = xxhash.xxh3_64_hexdigest(b"".join(w.tobytes() for w in words.values()))

    def describe(rgb: Pixels) -> list[Floats]:
        patches = describe_patches(rgb)
        return [bag(patches[name]) for name, bag in bags.items()]

    widths = {name: BANDS * len(vocabulary) for name, vocabulary in words.items()}
    return Descriptors(f"bags-{_VERSION}-{digest}", "Counting visual words", widths, describe)


def _merge_bands(banded: Sparse) -> Sparse:
    identity = sparse.eye_array(banded.shape[1] // BANDS, dtype=np.float32, format="csr")
    return (banded @ sparse.vstack([identity] * BANDS, format="csr")).sorted_indices()
