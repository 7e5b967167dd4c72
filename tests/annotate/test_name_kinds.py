import numpy as np
import pytest

from kintag.annotate.name_kinds import NameKinds, name_kinds
from kintag.features.embedding import Embedder
from kintag.progress import silent

# None of these is among the classifier's examples.
NAMES = {
    "occasion": ["Baptism", "Geburtstag"],
    "thing": ["Otter", "Sonnenuntergang", "chien", "夕焼け", "Sailboats", "Animals|Birds"],
    "person": ["Isabel", "Hiroshi", "Zsófia", "Charles Darwin"],
    "note": ["2007", "olympus", "model released", "50mm", "needs review"],
    "other": ["Project 12", "London", "Norway 2018"],
}


@pytest.mark.parametrize("kind", NAMES)
def test_tells_what_a_name_stands_for(kind):
    embedder = Embedder()
    chances = np.array(name_kinds(embedder.tags(NAMES[kind]), embedder, silent))
    assert [NameKinds._fields[best] for best in chances.argmax(axis=0)] == [kind] * len(NAMES[kind])
