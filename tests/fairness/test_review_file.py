import csv
import json
from collections import Counter

import pytest

from kintag.errors import KintagError
from kintag.fairness.review_file import verdicts_for
from kintag.fairness.review_rows import read_rows

COUNTS = {"sea": 9, "ocean": 8, "building": 7, "skyscraper": 6, "Europe": 5, "dog": 4, "dogs": 3}
TABLE_2 = {
    "corel5k": "field/lawn field/plain polar/arctic ice/frost ocean/sea",
    "espgame": "circle/ring home/house rock/stone baby/child child/kid",
    "iaprtc12": "woman/adult building/skyscraper rock/stone bush/shrub",
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "review.csv"


def obeyed(path, *rows):
    path.write_text("\n".join(["verdict,tag,into", *rows]))
    return verdicts_for(COUNTS, path)


def test_a_new_file_holds_the_defaults(path):
    verdicts = verdicts_for(COUNTS, path)
    assert verdicts.merged == {"ocean": "sea", "dogs": "dog"}
    assert verdicts.dropped == {"europe": "place"}
    assert [pair[:2] for pair in verdicts.offered] == [("building", "skyscraper")]
    assert verdicts == verdicts_for(COUNTS, path) == verdicts_for(COUNTS, None)


def test_edits_are_obeyed_and_never_overwritten(path):
    verdicts_for(COUNTS, path)
    text = path.read_text("utf-8").replace("merge,ocean", "keep,ocean")
    text = text.replace("keep,skyscraper", "merge,skyscraper").replace("drop,Europe", "keep,Europe")
    path.write_text(text + "drop,DOG\n", "utf-8")
    edited = path.read_bytes()
    verdicts = verdicts_for(COUNTS, path)
    assert verdicts.merged == {"skyscraper": "building", "dogs": "dog"}
    assert verdicts.dropped == {"dog": "review", "dogs": "review"}
    assert path.read_bytes() == edited


def test_where_the_file_is_silent_the_defaults_hold_and_are_named(path):
    verdicts = obeyed(path, "merge,dogs,dog")
    assert verdicts.merged["ocean"] == "sea"
    assert list(verdicts.unlisted) == ["ocean", "Europe"]


def test_merges_chain_turn_round_rename_and_rescue(path):
    verdicts = obeyed(path, "merge,sea,ocean", "merge,ocean,water", "merge,europe,building")
    assert verdicts.merged == {
        "sea": "water",
        "ocean": "water",
        "europe": "building",
        "dogs": "dog",
    }
    assert verdicts.dropped == {}


def test_a_circle_of_merges_is_one_group(path):
    merged = obeyed(path, "merge,sea,dog", "merge,dog,building", "merge,building,sea").merged
    assert len({merged.get(tag, tag) for tag in ("sea", "dog", "building", "ocean")}) == 1


def test_a_spreadsheets_file_is_read(path):
    path.write_bytes("My list;;\r\nTag;Verdict;Into\r\n;;\r\n Ocean ;KEEP;sea\r\n".encode("utf-16"))
    assert "ocean" not in verdicts_for(COUNTS, path).merged


def test_tags_stay_text_in_a_spreadsheet(path):
    tags = ["=1+1", "@x", "+y", "-zq", "007", "may2010", 'q,"r', "#1", "'tis"]
    verdicts_for(dict.fromkeys(tags, 1), path)
    cells = [row[1] for row in list(csv.reader(path.read_text("utf-8").splitlines()))[4:]]
    assert {"'=1+1", "'@x", "'+y", "'-zq", "'007", "'may2010"} <= set(cells)
    assert sorted(row.tag for row in read_rows(path)) == sorted(tags)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("verdict,tag\nmaybe,sea", "'maybe' on 'sea' is not merge, keep or drop"),
        ("verdict,tag\nmerge,sea", "Merge 'sea' with what"),
        ("verdict,tag\ndrop,sea\nkeep,Sea", "One row says drop"),
        ("verdict,tag\ndrop,", "names no tag"),
        ("id,tags\n1,sea", "column called verdict"),
        ("", "needs the columns"),
        ("# Kintag review file: format 2\nverdict,tag", "newer Kintag"),
    ],
)
def test_a_faulty_file_is_named_and_left_alone(path, text, cause):
    path.write_text(text)
    with pytest.raises(KintagError, match=f"review.csv: .*{cause}"):
        verdicts_for(COUNTS, path)
    assert path.read_text() == text


def test_a_short_file_has_most_of_the_papers_table_2(shared, tmp_path):
    found = set()
    for name, pairs in TABLE_2.items():
        lines = (shared / "labels" / f"{name}.jsonl").read_text().splitlines()
        counts = Counter(tag for line in lines for tag in json.loads(line)["tags"])
        verdicts_for(counts, tmp_path / f"{name}.csv")
        rows = read_rows(tmp_path / f"{name}.csv")
        assert 0.2 < len(rows) / len(counts) < 0.3
        found |= {frozenset(pair.split("/")) for pair in pairs.split()} & {r.subject for r in rows}
    assert len(found) >= 10
