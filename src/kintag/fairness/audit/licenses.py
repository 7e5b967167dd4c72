"""Problem 7: photos that may not be passed on."""

import polars as pl

from kintag.collection.licenses import is_free, license_names
from kintag.fairness.audit.findings import Check, judged, unmeasured
from kintag.fairness.audit.subject import Subject


def check_licenses(subject: Subject) -> Check:
    """How many photos have a licence that allows passing them on."""
    if subject.is_library:
        return {"free": unmeasured("Licences", "they are read from tables, not from photo files")}
    licenses = license_names(subject.collection.column("license", pl.String))
    if licenses.is_null().all():
        remedy = "Add a `license` column, or find out on what terms the collection was published."
        return {"free": unmeasured("Licences", "no photo names one", remedy)}
    named = licenses.drop_nulls().value_counts(name="photos")
    named = named.with_columns(free=is_free(named["license"]))
    named = named.sort("free", "photos", "license", descending=[False, True, False])
    free = named["free"]
    counts = {
        "free": int(named["photos"].filter(free).sum()),
        "restricted": int(named["photos"].filter(~free).sum()),
        "unknown": licenses.null_count(),
    }
    finding = judged(
        counts["restricted"] > 0,
        f"Photos under Creative Commons or in the public domain: {counts['free']:,}. Under another "
        f"licence: {counts['restricted']:,}. With none named: {counts['unknown']:,}.",
        "Leave out the photos that are not free before you publish, as `kintag build` does.",
        counts,
        [
            {"licence": name, "photos": photos, "free": "yes" if allowed else "no"}
            for name, photos, allowed in named.rows()
        ],
        whole=not counts["unknown"],
    )
    return {"free": finding}
