"""All that an audit learns from the photo files. Each part is computed once, and only if asked."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
import polars as pl

from kintag.arrays import Integers
from kintag.errors import UnreadableFileError
from kintag.fairness.audit.inflation import Inflation
from kintag.fairness.audit.sampling import affordable, in_runs
from kintag.fairness.audit.subject import Subject
from kintag.progress import Progress

if TYPE_CHECKING:
    from kintag.fairness.audit.transfer import Transfer

USUAL_SAMPLE = 1000
_PHOTOS_A_BLOCK = 16


@dataclass
class Pixels:
    """The pixels of at most `sample` photos.

    With None, copies are sought among as many as decode in about a minute, since a small sample
    would hold few pairs, and the slower checks take `USUAL_SAMPLE` of those.
    """

    subject: Subject
    sample: int | None
    progress: Progress
    skipped: dict[str, str] = field(default_factory=dict)
    """Why each photo in the sample could not be read. It is filled in with `looks`."""

    @cached_property
    def searched(self) -> Integers:
        """The photos among which near-duplicates are sought."""
        rows = self.subject.paths.is_not_null().arg_true().to_numpy().astype(np.intp)
        size = affordable(self.subject.paths[rows]) if self.sample is None else self.sample
        return in_runs(self.subject.collection, rows, size) if size else rows[:0]

    @cached_property
    def described(self) -> Integers:
        """Those of them whose quality is judged, and on which JEC runs."""
        return in_runs(self.subject.collection, self.searched, self.sample or USUAL_SAMPLE)

    @property
    def searched_all(self) -> bool:
        """Whether every photo was read and compared."""
        return len(self.searched) == len(self.subject.paths) and not self.skipped

    @property
    def described_all(self) -> bool:
        """Whether no photo was left out of those."""
        return len(self.described) == len(self.subject.paths)

    def scope(self, photos: int) -> str:
        """So many photos, in words that tell a sample from the whole."""
        if photos == len(self.subject.paths):
            return f"the {photos:,} photos"
        return f"a sample of {photos:,} photos (of {len(self.subject.paths):,})"

    @cached_property
    def looks(self) -> pl.DataFrame:
        """The `path` and the `Look` of each described photo that can be read."""
        if not len(self.described):
            return pl.DataFrame()
        from kintag.fairness.audit.flaws import look_at
        from kintag.features.blocks import in_blocks

        paths = self.subject.paths[self.described].to_list()

        def look(block: slice) -> list[dict[str, object]]:
            rows = []
            for path in paths[block]:
                try:
                    rows.append({"path": path, **look_at(Path(path))._asdict()})
                except UnreadableFileError as error:
                    self.skipped[path] = str(error)
            return rows

        blocks = in_blocks(look, len(paths), _PHOTOS_A_BLOCK, "Judging photos", self.progress)
        return pl.DataFrame([row for block in blocks for row in block])

    @cached_property
    def copies(self) -> Integers | None:
        """A number (photos,) that near-duplicates share. None if no photo can be read."""
        if self.looks.is_empty():
            return None
        from kintag.features.near_duplicates import near_duplicates

        paths = [Path(path) for path in self.subject.paths[self.searched]]
        groups = len(paths) + np.arange(len(self.subject.paths))
        groups[self.searched] = near_duplicates(paths, self.progress)
        return groups

    @cached_property
    def jec(self) -> "Transfer | None":
        """JEC on the described photos, where a test photo brings its copies in training along."""
        if self.copies is None or not find_spec("cv2"):
            return None
        from kintag.fairness.audit.transfer import run_jec

        readable = ~self.subject.paths[self.described].is_in(list(self.skipped)).to_numpy()
        drawn, training = self.subject.trial(self.described[readable]), self.subject.trial().train
        twins = training[np.isin(self.copies[training], self.copies[drawn.test])]
        trial = replace(drawn, train=np.union1d(drawn.train, twins))
        groupings = {"user": self.subject.users, "copies": self.copies}
        return run_jec(self.subject, trial, groupings, self.progress)

    def inflation(self, grouping: Literal["user", "copies"]) -> Inflation | None:
        """What JEC's score owes to the test photos' own groups, if JEC can run."""
        return self.jec.inflation(grouping) if self.jec else None

    @property
    def why_none(self) -> str:
        """Why there are no pixels to go by."""
        if self.subject.paths.is_null().all():
            return "the collection has no image files"
        return "none of the photos tried can be read" if self.skipped else "the sample is 0 photos"

    @property
    def why_no_jec(self) -> str:
        """Why JEC has not run."""
        if self.copies is None:
            return self.why_none
        if not find_spec("cv2"):
            return "JEC needs Kintag's research extra"
        return "the photos looked at have too few tags that are both trained and tested"
