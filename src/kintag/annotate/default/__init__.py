"""The annotator that Kintag itself uses."""

from kintag.annotate.default.estimator import DefaultAnnotator

__all__ = ["DefaultAnnotator"]
