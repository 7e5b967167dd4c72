"""The default annotator, fitted on a collection with all that the tags' names can tell."""

from kintag.annotate.default import DefaultAnnotator
from kintag.annotate.name_kinds import name_kinds
from kintag.arrays import Floats, Mask, Sparse
from kintag.collection.shoots import find_shoots
from kintag.collection.table import Collection
from kintag.features.embedding import Embedder
from kintag.progress import Progress, silent
from kintag.tags.starter import starter_tags
from kintag.tags.vocabulary import Vocabulary

_LIKELY = 0.6


def annotator_for(
    vocabulary: Vocabulary,
    embedder: Embedder,
    progress: Progress = silent,
    people: Mask | None = None,
) -> DefaultAnnotator:
    """An annotator, not yet fitted, that knows the names of these tags.

    The names of `people` (tags,) are not taken for things, even if they are `Rose` or `Robin`.
    """
    names = embedder.tags(vocabulary.tags, progress)
    rivals = embedder.tags(starter_tags(), progress)
    visible = name_kinds(names, embedder, progress).visible >= _LIKELY
    return DefaultAnnotator(names, rivals, visible if people is None else visible & ~people)


def learn(
    collection: Collection,
    embeddings: Floats,
    labels: Sparse,
    vocabulary: Vocabulary,
    embedder: Embedder,
    progress: Progress = silent,
) -> DefaultAnnotator:
    """Fit on the collection's `embeddings` (photos, width) and `labels` (photos, tags)."""
    shoots = find_shoots(collection, embeddings)
    return annotator_for(vocabulary, embedder, progress).fit(
        embeddings, labels, progress, shoots=shoots
    )
