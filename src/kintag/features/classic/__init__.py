"""The hand-crafted descriptors of the two papers: colour, texture, Gist and visual words."""

from kintag.extras import require

require("research", "Computing the classic features", "cv2")

from kintag.features.classic.sets import classic_features, jec_features  # noqa: E402

__all__ = ["classic_features", "jec_features"]
