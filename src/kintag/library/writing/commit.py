"""Making steps real: first in the journal, then in the files, and last in the index."""

import secrets
from collections.abc import Sequence

from kintag.library.index import Index, Stamp, stamp_of
from kintag.library.writing.journal import Journal, Revision, fingerprint
from kintag.library.writing.records import save
from kintag.library.writing.steps import Step
from kintag.photos.writing.difference import difference, patch
from kintag.photos.writing.swap import Swap, swap_all


def commit(index: Index, steps: Sequence[Step]) -> list[str | None]:
    """Take the steps, and give the cause for each that failed."""
    journal = Journal(index)
    with index.transaction():
        write = steps[0].undoes or journal.begin()
        revisions = [_revision(step, write) for step in steps]
        journal.add(revisions)
    swaps = [
        Swap(s.path, s.path.with_name(r.draft or ""), s.before, s.after.data if s.after else None)
        for s, r in zip(steps, revisions, strict=True)
    ]
    swap_all(swaps)
    made, dropped = [], []
    for step, revision, swap in zip(steps, revisions, swaps, strict=True):
        if swap.failure:
            dropped.append(revision)
            continue
        made.append(revision)
        file = (step.after.reading, _stamp(swap)) if step.after else None
        step.target.record.absorb(revision, file)
    with index.transaction():
        journal.settle(made, dropped)
        save(index, {id(step.target.record): step.target.record for step in steps}.values())
    return [swap.failure for swap in swaps]


def _revision(step: Step, write: int) -> Revision:
    before, after = step.before, step.after.data if step.after else None
    way_back = None
    if before is not None:
        way_back = difference(after or b"", before)
        assert patch(after or b"", way_back) == before
    target = step.target
    assert target.record.entry.id
    return Revision(
        write,
        target.record.entry.id,
        target.ending,
        fingerprint(before),
        fingerprint(after),
        way_back,
        step.tag_changes(),
        target.path,
        f".kintag-{secrets.token_hex(8)}.draft",
        undoes=step.undoes is not None,
    )


def _stamp(swap: Swap) -> Stamp:
    """The file as Kintag left it. If another program got there since, the next scan sees that."""
    try:
        changed = stamp_of(swap.path.stat())[2]
    except OSError:
        changed = 0
    return [len(swap.after or b""), swap.modified_ns, changed]
