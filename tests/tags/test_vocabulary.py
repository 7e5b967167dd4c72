import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import MultiLabelBinarizer

from kintag.tags.vocabulary import Vocabulary


def test_each_tag_appears_once_in_its_commonest_spelling():
    vocabulary = Vocabulary(["Sea", "dog", "Dog", "dog"])
    assert list(vocabulary) == ["dog", "Sea"]
    assert vocabulary.column("SEA") == 1
    assert "DOG" in vocabulary
    assert "cat" not in vocabulary


def test_encoding_leaves_out_unknown_and_repeated_tags():
    labels = Vocabulary(["dog", "sea"]).encode([["Sea", "sea", "cat"], []])
    assert labels.toarray().tolist() == [[0, 1], [0, 0]]


@given(st.lists(st.lists(st.sampled_from("abcde")), min_size=1))
def test_encoding_agrees_with_scikit_learn(photos):
    expected = MultiLabelBinarizer(classes=list("abcde")).fit_transform(photos)
    assert np.array_equal(Vocabulary("edcba").encode(photos).toarray(), expected)
