import pytest

from kintag.errors import KintagError
from kintag.tags.tag_list import read_tag_list

EXPORT = "[Places]\n\tFöhr\n\t\t{Foehr}\n\t\tWyk\n\tSylt\n\nAnimals\n\tDog\n\t\t{Hound}\nAC/DC\n"
TAGS = ["Places|Föhr", "Places|Föhr|Wyk", "Places|Sylt", "Animals", "Animals|Dog", "AC/DC"]


@pytest.fixture
def read(tmp_path):
    def read(data):
        (path := tmp_path / "tags.txt").write_bytes(data)
        return read_tag_list(path)

    return read


def test_each_line_is_one_tag(read):
    data = b"Doe, John\n\nAnimals | Dog \n2012\nanimals|dog\n|\n"
    assert read(data) == ["Doe, John", "Animals|Dog", "2012"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("indent", ["\t", "  ", "    "])
def test_a_lightroom_export_reads_alike_however_it_was_saved(read, encoding, newline, indent):
    assert read(EXPORT.replace("\n", newline).replace("\t", indent).encode(encoding)) == TAGS


@pytest.mark.parametrize("tag", ["Föhr", "café", "©2012", "Größe"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_one_short_word_is_enough_to_tell_the_encoding(read, tag, encoding):
    assert read(tag.encode(encoding)) == [tag]


def test_a_list_that_is_indented_as_a_whole_is_flat(read):
    assert read(b"  Dog\n  Cat\n") == ["Dog", "Cat"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no tags"),
        (b"[Places]\n", "holds no tags"),
        (b"PK\3\4\0\0\0\0x", "not plain text"),
        (b"Dog\n" + b"x" * 1001, "line 2 is over the limit of 1,000 characters"),
        (b"".join(b"\t" * depth + b"a\n" for depth in range(70)), "line 65 is nested"),
        (b"a|" * 63 + b"a\n\tb\n", "line 2 is nested over the limit of 64 levels"),
        (b"a\n" * (9 << 20), "limit of 16 MB"),
    ],
    ids=range(7),
)
def test_a_bad_list_is_refused_with_its_cause(read, data, cause):
    with pytest.raises(KintagError, match=cause):
        read(data)


def test_a_missing_list_is_named(tmp_path):
    with pytest.raises(KintagError, match=r"gone\.txt: no such file"):
        read_tag_list(tmp_path / "gone.txt")
