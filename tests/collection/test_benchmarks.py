import bz2
import shutil
from datetime import datetime

import pytest

from kintag.collection.mirflickr import paper_test_half
from kintag.collection.read import is_benchmark, read_collection
from kintag.errors import KintagError


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.replace("\n", "\r\n").encode())


@pytest.mark.parametrize("annotations", ["", "annotations/", "mirflickr/"])
@pytest.mark.parametrize("opened", ["", "mirflickr"])
def test_mirflickr_is_read_as_its_archives_unpack(tmp_path, annotations, opened):
    files = {
        **{f"mirflickr/im{n}.jpg": "" for n in (1, 2, 10)},
        "mirflickr/meta/tags/tags1.txt": "café\n2008\n",
        "mirflickr/meta/tags/tags2.txt": "",
        "mirflickr/meta/exif/exif1.txt": "-Make\nX\n-Date and Time (Original)\n2008:06:21 16:12:37",
        "mirflickr/meta/license/license1.txt": "Owner id : 1@N0\nLicense : Attribution\n",
        f"{annotations}README.txt": "One number a line.\n",
        f"{annotations}sky.txt": "1\n10\n",
        f"{annotations}sky_r1.txt": "10\n",
    }
    write(tmp_path, files)
    assert is_benchmark(tmp_path / opened)
    collection = read_collection(tmp_path / opened)
    assert collection.tags() == [["café", "2008"], [], None]
    assert collection.tags("concepts") == [["sky"], [], ["sky", "sky_r1"]]
    assert collection.photos["split"].to_list() == ["train", "test", "test"]
    assert collection.photos.select("id", "path", "user", "taken", "license").row(0) == (
        "im1",
        str(tmp_path / "mirflickr" / "im1.jpg"),
        "1@N0",
        datetime(2008, 6, 21, 16, 12, 37),
        "Attribution",
    )


def test_a_photo_folder_is_no_benchmark(tmp_path):
    write(tmp_path, {"im1.jpg": "", "meta/notes.txt": ""})
    assert not is_benchmark(tmp_path)


def test_the_mirflickr_split_is_the_papers(shared):
    table = read_collection(shared / "mirflickr" / "photos.jsonl").photos
    expected = set(table.filter(split="test")["id"])
    assert {f"im{n}" for n in paper_test_half(range(1, 25_001))} == expected


def test_inrias_corel5k_has_the_original_labels_within_its_dictionary(shared):
    inria = read_collection(shared / "inria-sample")
    original = read_collection(shared / "labels" / "corel5k.jsonl")
    tags = dict(zip(original.photos["id"], original.tags(), strict=True))
    words = {tag for photo in inria.tags() for tag in photo}
    assert (len(words), inria.photos.filter(split="test").height) == (260, 499)
    for name, found in zip(inria.photos["id"], inria.tags(), strict=True):
        assert set(found) == set(tags[name.split("/")[1]]) & words


@pytest.mark.parametrize(("cut", "cause"), [(1, "cut short"), (2 * 261, "498 photos")])
def test_damaged_inria_labels_are_refused(shared, tmp_path, cut, cause):
    folder = shutil.copytree(shared / "inria-sample", tmp_path / "c", copy_function=shutil.copyfile)
    labels = folder / "corel5k_test_annot.hvecs"
    labels.write_bytes(labels.read_bytes()[:-cut])
    with pytest.raises(KintagError, match=cause):
        read_collection(folder)


def yfcc_row(name, tags, video="0"):
    head = ["0", name, "hash", "1@N0", "nick", "2012-02-16 09:56:37.0", "1", "", "", ""]
    web = ["http://photos.example/1", "http://images.example/1.jpg", "Attribution", "http://l"]
    return [*head, tags, "", "13.4", "52.5", "12", *web, "1", "1", "s", "s", "jpg", video]


@pytest.mark.parametrize(("name", "first_release"), [("rows.tsv", False), ("rows-0.bz2", True)])
def test_yfcc_rows_are_decoded_and_videos_dropped(tmp_path, name, first_release):
    rows = [yfcc_row("5", "new+york,k%C3%B6ln,a%2Cb"), yfcc_row("6", "x", "1"), yfcc_row("7", "")]
    text = "".join("\t".join([r[1], *r[3:]] if first_release else r) + "\n" for r in rows).encode()
    (tmp_path / name).write_bytes(bz2.compress(text) if first_release else text)
    collection = read_collection(tmp_path / name)
    assert collection.tags() == [["new york", "köln", "a,b"], []]
    assert collection.photos.select("id", "user", "taken", "lat", "lon", "license").row(0) == (
        ("5", "1@N0", datetime(2012, 2, 16, 9, 56, 37), 52.5, 13.4, "Attribution")
    )


def test_a_yfcc_row_that_is_cut_short_is_named(tmp_path):
    (tmp_path / "rows").write_text("\t".join(yfcc_row("5", "")) + "\n1\t2\n")
    with pytest.raises(KintagError, match="Line 2 has 2 fields"):
        read_collection(tmp_path / "rows")


def test_the_yfcc_sample_is_read(shared):
    collection = read_collection(shared / "labels" / "yfcc100m-sample.tsv")
    assert len(collection) == 997
    assert "key west florida" in collection.tags()[0]
