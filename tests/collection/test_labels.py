import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from kintag.collection.labels import label_lists
from kintag.collection.table import Collection
from kintag.tags.vocabulary import Vocabulary


def collection_of(photos):
    return Collection(pl.DataFrame({"tags": photos}, {"tags": pl.List(pl.String)}))


def test_spellings_fold_to_the_commonest():
    photos = [["Dog", " dog ", "sea"], None, [], ["Dog", "", None]]
    vocabulary, labels = collection_of(photos).labels()
    assert vocabulary.tags == ["Dog", "sea"]
    assert labels.toarray().tolist() == [[1, 1], [0, 0], [0, 0], [1, 0]]
    assert label_lists(labels, vocabulary.tags).to_list() == [["Dog", "sea"], [], [], ["Dog"]]


@given(st.lists(st.none() | st.lists(st.text("aAß |e\u0301é\n", max_size=4), max_size=4)))
def test_the_matrix_is_what_encoding_each_photo_gives(photos):
    collection = collection_of(photos)
    lists = [tags or [] for tags in collection.tags()]
    vocabulary, labels = collection.labels()
    assert len(vocabulary) == len(Vocabulary(tag for tags in lists for tag in tags))
    assert labels.toarray().tolist() == vocabulary.encode(lists).toarray().tolist()
    assert labels.has_sorted_indices
