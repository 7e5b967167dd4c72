"""The hand-crafted descriptors of the two papers: colour, texture, Gist and visual words."""

from importlib.util import find_spec

from kintag.errors import KintagError

if find_spec("cv2") is None:
    raise KintagError("the classic features need OpenCV: pip install 'kintag[research]'")

from kintag.features.classic.sets import classic_features, jec_features

__all__ = ["classic_features", "jec_features"]
