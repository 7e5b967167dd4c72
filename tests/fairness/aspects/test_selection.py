import pytest
from studies import write_photos

from kintag.collection.read import read_collection
from kintag.errors import KintagError
from kintag.fairness.aspects.selection import study_photos, wanted_photos


def collection(tmp_path, text):
    (tmp_path / "photos.csv").write_text(text)
    return read_collection(tmp_path / "photos.csv")


def test_without_a_split_every_photo_with_two_tags_is_grouped(tmp_path):
    photos = collection(tmp_path, "id,tags\na,dog;sea\nb,dog\nc,Dog;dog\nd,\n")
    assert wanted_photos(photos) == {"a": ["dog", "sea"]}


def test_spare_photos_look_like_the_photos_to_group(tmp_path):
    (tmp_path / "there.jpg").touch()
    photos = collection(
        tmp_path,
        "id,path,split,tags\n"
        "test,there.jpg,test,a;b;c\n"
        "pasted,there.jpg,train,d;e;f\n"
        "alike,there.jpg,train,f;e;d\n"
        "short,there.jpg,train,g;h\n"
        "no image,gone.jpg,train,i;j;k\n",
    )
    assert [(name, wanted) for name, _, wanted in study_photos(photos)] == [
        ("alike", False),
        ("test", True),
    ]


def test_the_first_spares_have_as_many_tags_as_the_photos_to_group(tmp_path):
    def tags(n):
        # Nine in ten test photos have 6 tags, and one in ten of the others.
        return [f"{n} {place}" for place in range(6 if (n % 10 > 0) == (n < 100) else 2)]

    rows = study_photos(read_collection(write_photos(tmp_path, 100, 1000, tags)))
    assert sum(len(tags) == 6 for _, tags, _ in rows[:50]) > 38


@pytest.mark.parametrize(("count", "message"), [(1, "nothing to group"), (301, "301 tags")])
def test_photos_that_cannot_be_grouped_are_refused(tmp_path, count, message):
    photos = collection(tmp_path, "id,tags\na," + ";".join(f"t{n}" for n in range(count)))
    with pytest.raises(KintagError, match=message):
        wanted_photos(photos)
