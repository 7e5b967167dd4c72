from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kintag.annotate import storage
from kintag.annotate.jec import JEC
from kintag.annotate.storage import load, save
from kintag.annotate.tagprop import TagProp
from kintag.errors import KintagError
from kintag.tags.vocabulary import Vocabulary

ATOMS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
VALUES = st.recursive(
    ATOMS, lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(ATOMS, inner)
)


@given(value=VALUES)
def test_plain_values_come_back_as_they_were(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "values"
    save(JEC(value), path)
    assert repr(load(path).n_neighbours) == repr(value)


def test_a_vocabulary_comes_back_in_working_order(tmp_path):
    save(Vocabulary(["Zürich", "Beach"]), tmp_path / "tags")
    assert load(tmp_path / "tags", Vocabulary).column("zürich") == 1


@pytest.mark.parametrize("value", [print, np.array([None])])
def test_what_would_need_pickle_is_refused_and_the_old_file_stays(tmp_path, value):
    save(JEC(3), tmp_path / "model")
    with pytest.raises(KintagError, match="cannot be saved"):
        save(JEC(value), tmp_path / "model")
    assert [load(path).n_neighbours for path in tmp_path.iterdir()] == [3]


def test_another_format_is_named(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT", 99)
        save(JEC(), tmp_path / "model")
    with pytest.raises(KintagError, match="format 99"):
        load(tmp_path / "model")


def test_missing_cut_and_unexpected_files_are_named(tmp_path):
    path = tmp_path / "model"
    with pytest.raises(KintagError, match="Cannot read"):
        load(path)
    save(JEC(), path)
    with pytest.raises(KintagError, match="holds a JEC, not a TagProp"):
        load(path, TagProp)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(KintagError, match="damaged"):
        load(path)


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("tagprop", [[5.7217, 9.6558], [3.792, 30.4659]]),
        ("default", [[2.1897, -0.6045], [-0.0147, 2.7985]]),
    ],
)
def test_a_model_of_format_1_scores_as_it_did_when_saved(name, scores):
    model = load(Path(__file__).with_name(f"{name}-format-1.npz"))
    np.testing.assert_allclose(model.decision_function(np.eye(2, 4)), scores, atol=1e-3)
    assert model.predict(np.eye(2, 4)).shape == (2, 2)
    assert model.get_params().keys() == type(model)().get_params().keys()


@given(place=st.integers(0, 4000), bit=st.integers(0, 7))
@settings(max_examples=300)
def test_a_flipped_bit_is_harmless_or_named_and_the_file_stays(tmp_path_factory, place, bit):
    saved, path = (
        Path(__file__).with_name("tagprop-format-1.npz"),
        tmp_path_factory.mktemp("m") / "m",
    )
    content = bytearray(saved.read_bytes())
    content[place] ^= 1 << bit
    path.write_bytes(content)
    try:
        assert np.array_equal(load(path).alpha_, load(saved).alpha_)
    except KintagError as error:
        assert str(path) in str(error)
    assert path.read_bytes() == content
