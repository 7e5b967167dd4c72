"""Fit recommenders to part of a collection, and measure them on the rest."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from kintag.arrays import Floats, Integers, Mask
from kintag.collection.shoots import find_shoots
from kintag.collection.splits import given_split, independent_groups, sample
from kintag.collection.table import Collection
from kintag.errors import KintagError
from kintag.evaluate.recommendation.aspects import Aspects, automatic_aspects, check_aspects
from kintag.evaluate.recommendation.choices import Signal
from kintag.evaluate.recommendation.measures import measure_ranking
from kintag.evaluate.recommendation.splits import split_around, split_photos
from kintag.evaluate.recommendation.summary import RecommendationEvaluation
from kintag.evaluate.recommendation.task import Case, Protocol, make_case
from kintag.evaluate.resampling import Counts, Estimate, resample
from kintag.features.embedding import Embedder
from kintag.features.quality import Quality
from kintag.progress import Progress, silent
from kintag.recommend import DefaultRecommender, History, Personal, Recommender
from kintag.recommend.embeddings import embed_collection
from kintag.recommend.models import make_recommender
from kintag.tags.spelling import key

DEPTH = 20
"""How many tags MRR looks at."""

_COLUMNS = {Signal.USER: ("user",), Signal.TIME: ("taken",), Signal.PLACE: ("lat", "lon")}
_FAVOURED = (
    "Automatic aspects rest on the same rules by which default holds back synonyms, so the "
    "diversity measures favour it. default-synonyms does not use those rules."
)
_STRANGERS = (
    "No test photo's user has a training photo, so the personal models have no past to go by. "
    "Use --split time."
)


def evaluate_recommendation(
    collection: Collection,
    models: Sequence[str] | Mapping[str, Recommender] = ("default",),
    *,
    protocol: Protocol | None = None,
    aspects: Mapping[str, Aspects] | None = None,
    quality: Quality = "best",
    at: Sequence[int] = (5,),
    progress: Progress = silent,
) -> RecommendationEvaluation:
    """Give `models` some tags of each test photo, and measure how they recommend the others.

    They are names, or recommenders under names of your own. With `aspects`, only the photos that
    have them are tested; otherwise automatic ones stand in.
    """
    protocol = protocol or Protocol()
    named = models if isinstance(models, Mapping) else {m: make_recommender(m) for m in models}
    sizes = np.diff(collection.labels(protocol.column)[1].indptr)
    collection, sizes = collection[sizes > 0], sizes[sizes > 0]
    testable = _testable(collection, sizes, aspects, protocol)
    warnings = check_aspects(aspects, collection, protocol.column) if aspects else []
    groups, unit = independent_groups(collection, find_shoots(collection))
    personal = any(isinstance(model, Personal) for model in named.values())
    train, test, split = _split(collection, groups, testable, protocol, personal, bool(aspects))

    embeddings, unread, names = None, dict[str, str](), None
    seeing = any(model.uses_pixels for model in named.values())
    if seeing and Signal.PIXELS not in protocol.without and collection.photos["path"].count():
        embedder = Embedder(quality)
        embeddings, unread = embed_collection(collection, embedder, progress, train | test)
        names = partial(embedder.tags, progress=progress)
    known = None if embeddings is None else embeddings[train]
    history = History.of(collection[train], known, names=names, column=protocol.column)

    tested = collection[test]
    aspects = aspects or automatic_aspects(collection, test, protocol.column)
    photos = list(zip(tested.photos["id"], tested.tags(protocol.column), strict=True))
    cases = [make_case(id, tags or [], aspects[id].groups, protocol) for id, tags in photos]
    facts, signals = _facts(tested, None if embeddings is None else embeddings[test], protocol)
    counts = resample(groups[test], seed=protocol.seed)
    results = {
        name: _averages(_measure(name, model, cases, facts, at, progress), counts)
        for name, model in _fitted(named, history, progress)
    }
    sources = sorted({aspects[id].source for id, _ in photos})
    defaults = [model for model in named.values() if isinstance(model, DefaultRecommender)]
    if "automatic" in sources and not all(model.synonyms for model in defaults):
        warnings.append(_FAVOURED)
    users = collection.column("user", pl.String)
    if personal and set(users.filter(train)).isdisjoint(users.filter(test)):
        warnings.append(_STRANGERS)
    return RecommendationEvaluation(
        results,
        unit if split == "user" else split,
        protocol.given,
        len(history),
        len(cases),
        sum(bool(case.aspects) for case in cases),
        len(np.unique(groups[test])),
        "+".join(sources),
        signals,
        unread,
        warnings,
    )


def _testable(
    collection: Collection,
    sizes: Integers,
    aspects: Mapping[str, Aspects] | None,
    protocol: Protocol,
) -> Mask:
    if protocol.given < 0 or protocol.min_hidden < 1:
        raise KintagError("Give 0 or more tags, and hide at least 1.")
    if unknown := set(protocol.without) - set(Signal):
        raise KintagError(f"There is no signal {unknown.pop()!r}. There are: {', '.join(Signal)}.")
    if not len(collection):
        raise KintagError(
            f"No photo has a tag in the column {protocol.column!r}, so there is nothing to hide. "
            "Tag some photos, or name another column with --column."
        )
    listed = np.ones(len(collection), bool)
    if aspects is not None:
        listed = collection.photos["id"].is_in(list(aspects)).to_numpy()
        if not listed.any():
            raise KintagError(
                "The aspects belong to none of this collection's tagged photos. Their ids must "
                f"match: the collection has ids like {collection.photos['id'][0]!r}."
            )
    testable: Mask = listed & (sizes >= protocol.given + protocol.min_hidden)
    if not testable.any():
        raise KintagError(
            f"No photo{'' if aspects is None else ' with aspects'} has the "
            f"{protocol.given + protocol.min_hidden} tags that it takes to give {protocol.given} "
            f"and hide {protocol.min_hidden}. Lower --given or --min-hidden."
        )
    return testable


def _split(
    collection: Collection,
    groups: Integers,
    testable: Mask,
    protocol: Protocol,
    personal: bool,
    scarce: bool,
) -> tuple[Mask, Mask, str]:
    """Training photos, test photos and the split's name. `scarce` photos are all tested."""
    name: str
    if not protocol.split and (sides := given_split(collection)):
        name = "given"
    else:
        name = kind = protocol.split or ("time" if personal else "user")
        sides = split_around(kind, collection, groups, testable) if scarce else None
        sides = sides or split_photos(kind, collection, groups, testable, protocol.seed)
    train, test = sides[0], sides[1] & testable
    if not (train.any() and test.any()):
        lack = "to learn from" if test.any() else "with enough tags, and any aspects, to test"
        raise KintagError(f"The {name} split leaves no photo {lack}. Try another --split.")
    return train, sample(test, protocol.test_size or len(test), protocol.seed), name


def _facts(
    tested: Collection, embeddings: Floats | None, protocol: Protocol
) -> tuple[list[dict[str, Any]], list[str]]:
    """What to tell the models about each test photo, and the names of those signals."""
    columns: dict[str, Any] = {} if embeddings is None else {"embedding": embeddings}
    signals = [] if embeddings is None else [Signal.PIXELS.value]
    for signal, names in _COLUMNS.items():
        found = {name: tested.column(name, pl.Null) for name in names}
        if signal not in protocol.without and all(column.count() for column in found.values()):
            columns |= {name: column.to_list() for name, column in found.items()}
            signals.append(signal.value)
    rows = range(len(tested))
    return [{name: values[row] for name, values in columns.items()} for row in rows], signals


def _fitted(
    models: Mapping[str, Recommender], history: History, progress: Progress
) -> Iterator[tuple[str, Recommender]]:
    """One model after another. The default learns the same whether it holds back or not."""
    learned: dict[str, DefaultRecommender] = {}
    for name, model in models.items():
        if type(model) is not DefaultRecommender:
            yield name, copy(model).fit(history, progress)
            continue
        settings = repr(replace(model, synonyms=False))
        if settings not in learned:
            learned[settings] = copy(model).fit(history, progress)
        learned[settings].synonyms = model.synonyms
        yield name, learned[settings]


def _measure(
    name: str,
    model: Recommender,
    cases: list[Case],
    facts: list[dict[str, Any]],
    at: Sequence[int],
    progress: Progress,
) -> list[dict[str, float]]:
    measures = []
    for case, known in zip(cases, facts, strict=True):
        ranking = [key(tag) for tag, _ in model.recommend(case.given, top=max(DEPTH, *at), **known)]
        measures.append(measure_ranking(ranking, case.hidden, case.aspects, at))
        progress(f"Asking {name}", len(measures), len(cases))
    return measures


def _averages(measures: list[dict[str, float]], counts: Counts) -> dict[str, Estimate]:
    """Each measure's mean over the photos for which it is defined, if there are any."""
    values = np.array([list(photo.values()) for photo in measures]).T
    defined = ~np.isnan(values)
    totals, photos = np.einsum("kmp,pr->kmr", [np.nan_to_num(values), defined], counts)
    means = np.divide(totals, photos, out=np.full_like(totals, np.nan), where=photos > 0)
    rows = zip(measures[0], means, strict=True)
    return {name: Estimate(row) for name, row in rows if not np.isnan(row[0])}
