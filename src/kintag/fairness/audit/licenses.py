"""Problem 7: photos that may not be passed on."""

import polars as pl

from kintag.fairness.audit.findings import Check, judged, unmeasured
from kintag.fairness.audit.subject import Subject

_FREE = (
    r"(?i)^(?:[1-9]|1[0-6])$|^(?:cc|by\b|attribution)|creative.?commons|public.?domain|"
    r"no known|government"
)


def check_licenses(subject: Subject) -> Check:
    """How many photos have a licence that allows passing them on."""
    licenses = subject.collection.column("license", pl.String)
    if licenses.is_null().all():
        remedy = "Add a `license` column, or find out on what terms the collection was published."
        return {"free": unmeasured("Licences", "no photo names one", remedy)}
    named = licenses.drop_nulls().value_counts(name="photos")
    named = named.sort("photos", "license", descending=[True, False])
    free = named["license"].str.contains(_FREE)
    counts = {
        "free": int(named["photos"].filter(free).sum()),
        "restricted": int(named["photos"].filter(~free).sum()),
        "unknown": licenses.null_count(),
    }
    finding = judged(
        counts["restricted"] > 0,
        f"{counts['free']:,} photos are under Creative Commons or in the public domain, "
        f"{counts['restricted']:,} are not, and {counts['unknown']:,} name no licence.",
        "Leave out the photos that are not free before you publish, as `kintag build` does.",
        counts,
        [
            {"licence": name, "photos": photos, "free": "yes" if is_free else "no"}
            for (name, photos), is_free in zip(named.rows(), free, strict=True)
        ],
        whole=not counts["unknown"],
    )
    return {"free": finding}
