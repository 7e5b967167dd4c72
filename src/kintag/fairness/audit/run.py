"""From collections to their audits."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from kintag.collection.read import naming
from kintag.errors import KintagError
from kintag.fairness.audit.ambiguity import check_ambiguity
from kintag.fairness.audit.diversity import check_diversity
from kintag.fairness.audit.findings import Audit
from kintag.fairness.audit.licenses import check_licenses
from kintag.fairness.audit.metadata import check_metadata
from kintag.fairness.audit.pixels import Pixels
from kintag.fairness.audit.popularity import check_popularity
from kintag.fairness.audit.quality import check_quality
from kintag.fairness.audit.subject import Subject
from kintag.fairness.audit.unseen import check_unseen
from kintag.fairness.review_file import verdicts_for
from kintag.library.sources import open_source
from kintag.progress import Progress, silent


def audit_collections(
    sources: Sequence[str | Path],
    *,
    review: str | Path | None = None,
    sample: int | None = None,
    column: str = "tags",
    progress: Progress = silent,
) -> list[Audit]:
    """Audit each of some tables, benchmarks or folders of photos.

    The `review` file is obeyed or, if there is none yet, written. The pixel checks look at `sample`
    photos of each collection at most; by default, at as many as take about a minute.
    """
    subjects = open_subjects(sources, column, progress)
    return audit_subjects(subjects, review, sample, progress)


def open_subjects(
    sources: Sequence[str | Path], column: str, progress: Progress
) -> dict[str, Subject]:
    """The collections under short names, or under their paths where those would be alike."""
    paths = list(dict.fromkeys(Path(source).expanduser() for source in sources))
    names = [_name(path) for path in paths]
    return {
        name if names.count(name) == 1 else str(path): _subject(path, column, progress)
        for name, path in zip(names, paths, strict=True)
    }


def audit_subjects(
    subjects: dict[str, Subject], review: str | Path | None, sample: int | None, progress: Progress
) -> list[Audit]:
    """The audits of collections that are open already."""
    if sample is not None and sample < 0:
        raise KintagError(f"The sample must be 0 photos or more, not {sample}.")
    file = None if review is None else Path(review).expanduser()
    if file and len(subjects) > 1 and not file.exists():
        # One file serves all the collections, so it must propose for all their tags.
        verdicts_for(sum((Counter(s.tag_counts()) for s in subjects.values()), Counter()), file)
    return [_audit(name, s, file, Pixels(s, sample, progress)) for name, s in subjects.items()]


def _name(path: Path) -> str:
    """A table that is just called `photos` goes by its folder."""
    path = path.resolve()
    return path.name if path.is_dir() else path.parent.name if path.stem == "photos" else path.stem


def _subject(path: Path, column: str, progress: Progress) -> Subject:
    source = open_source(path, progress)
    with naming(path):
        if not len(source.collection):
            raise KintagError("There are no readable photos here.")
        return Subject(source.collection, column, source.unread if source.is_library else None)


def _audit(name: str, subject: Subject, review: Path | None, pixels: Pixels) -> Audit:
    verdicts = verdicts_for(subject.tag_counts(), review)
    checks = {
        "ambiguity": check_ambiguity(subject, verdicts),
        "popularity": check_popularity(subject, pixels),
        "quality": check_quality(pixels),
        "metadata": check_metadata(subject),
        "diversity": check_diversity(subject, pixels),
        "unseen": check_unseen(subject, verdicts),
        "licenses": check_licenses(subject),
    }
    train, test = (int(side.sum()) for side in subject.given) if subject.given else (None, None)
    counts = len(subject.ids), len(subject.tags), subject.labels.nnz
    skipped = dict(sorted((subject.unread | pixels.skipped).items()))
    return Audit(name, subject.is_library, *counts, train, test, checks, skipped)
