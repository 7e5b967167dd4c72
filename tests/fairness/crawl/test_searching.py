from datetime import datetime

import pytest
from flickr_server import failure, photo
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from kintag.collection.read import read_collection
from kintag.errors import KintagError
from kintag.fairness.crawl import paper_nouns
from kintag.fairness.crawl.records import as_row


def ids(photos):
    return [photo["id"] for photo in photos]


def test_the_table_is_a_collection_with_attribution(server, run):
    server.photos = [photo(3, "dog NA 2012 größe", title='a "b"\u2028c\ud800', id=7000003)]
    (found,) = read_collection(run().table).photos.to_dicts()
    assert Image.open(found.pop("path")).width == 102
    assert found.pop("url").endswith("_secret_b.jpg")
    assert found == {
        "id": "7000003",
        "tags": ["dog", "NA", "2012", "größe"],
        "user": "3@N00",
        "taken": datetime(2012, 6, 4, 10),
        "lat": 55.87,
        "lon": -4.29,
        "license": "CC BY 2.0",
        "license_url": "https://creativecommons.org/licenses/by/2.0/",
        "title": 'a "b"\u2028c?',
        "author": "user 3",
        "page": "https://www.flickr.com/photos/3@N00/7000003",
        "noun": "dog",
    }


def test_only_creative_commons_photos_with_all_metadata_are_kept(server, run, rows):
    faults = [
        *({"license": number} for number in (0, "7", "8", "10", "99", None)),
        {"latitude": 0, "longitude": "0"},
        {"latitude": "nan"},
        {"longitude": 181},
        {"datetaken": "0000-00-00 00:00:00"},
        {"datetaken": "0001-01-01 00:00:00"},
        {"datetakenunknown": 1},
        {"owner": ""},
        {"media": "video"},
        {"largest": 75},
        {"tags": ["dog"]},
    ]
    server.photos = [photo(number, **fault) for number, fault in enumerate(faults)]
    server.photos += [photo(100 + n, license=n, latitude=0) for n in (1, 2, 3, 5, 6, 9, 13, 15)]
    run(images=False)
    assert ", ".join(row["license"] for row in rows()) == (
        "CC BY-NC-SA 2.0, CC BY-NC 2.0, CC BY-NC-ND 2.0, CC BY-SA 2.0, CC BY-ND 2.0, CC0 1.0, "
        "CC BY-ND 4.0, CC BY-NC-SA 4.0"
    )


def test_the_largest_size_on_offer_is_taken_but_never_the_original(server, run, rows, out):
    sides = [240, 320, 400, 500, 640, 800, 1024, 1600, 2048]
    server.photos = [photo(number, largest=side) for number, side in enumerate([*sides, 4000])]
    run()
    widths = [Image.open(out / row["path"]).width for row in rows()]
    assert widths == [side // 10 for side in [*sides, 2048]]


def test_the_most_relevant_are_kept_and_more_can_be_added(server, run, rows):
    server.photos = [photo(number) for number in range(900)]
    run(per_noun=300, images=False)
    assert ids(rows()) == ids(server.photos[:300])
    assert len(server.searches) == 2
    run(per_noun=600, images=False)
    assert ids(rows()) == ids(server.photos[:600])


def test_a_photo_that_two_nouns_find_is_listed_and_fetched_once(server, run, rows):
    server.photos = [photo(1, "dog cat"), photo(2, "cat"), photo(3, "cat")]
    run("dog", "cat", "yak", per_noun=2)
    assert ids(rows()) == ids(server.photos[:2])
    assert len(server.downloads) == 2


def test_results_beyond_4000_are_reached_by_splitting_dates(server, run, rows):
    server.photos = [photo(number, largest=240) for number in range(4300)]
    run(per_noun=10_000, images=False)
    assert sorted(ids(rows())) == ids(server.photos)
    assert max(int(search["page"]) for search in server.searches) == 16


def test_over_4000_uploads_in_one_second_end_the_search(server, run):
    server.photos = [photo(n, uploaded=1_400_000_000, largest=0) for n in range(4100)]
    assert run(per_noun=10_000, images=False).photos == 0
    assert len(server.searches) < 16 + 2 * 31 + 16


@pytest.mark.parametrize(
    "trouble",
    [
        *map(failure, (10, "105", 201)),
        (502, b"<html>Bad gateway</html>", {}),
        (429, b"", {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}),
        (200, b'{"photos": {"pa', {}),
        (200, b"[" * 100_000, {}),
        (200, b'{"stat": "ok", "photos": {"total": 1e999, "photo": []}}', {}),
        (None, b"", {}),
    ],
    ids=lambda trouble: str(trouble)[:50],
)
def test_passing_trouble_is_waited_out(server, run, trouble):
    server.photos = [photo(1)]
    server.trouble = lambda *_: len(server.searches) < 3 and trouble
    assert run(images=False).photos == 1
    assert len(server.searches) == 3


def test_lasting_trouble_stops_the_crawl_with_its_table_written(server, run, rows):
    server.photos = [photo(1, "dog"), photo(2, "cat")]
    server.trouble = lambda kind, what: kind == "search" and what["text"] == "cat" and failure(105)
    with pytest.raises(KintagError, match=r"error 105.*same command"):
        run("dog", "cat")
    assert ids(rows()) == ids(server.photos[:1])


def test_other_errors_are_not_tried_again(server, run):
    server.trouble = lambda *_: failure(3, "Parameterless searches have been disabled")
    with pytest.raises(KintagError, match="error 3: Parameterless"):
        run()
    assert len(server.searches) == 1


def test_the_papers_nouns_are_things():
    nouns = paper_nouns()
    assert len(set(nouns)) == 2000
    assert {"dog", "house", "hand", "bread", "tree", "water"} <= set(nouns)
    assert not {"time", "idea", "london"} & set(nouns)


values = st.none() | st.integers() | st.floats() | st.text() | st.lists(st.text(), max_size=1)


@given(st.dictionaries(st.sampled_from(sorted(photo(1))), values, max_size=2))
def test_any_reply_gives_a_sound_row_or_none(changes):
    row = as_row(photo(1, url_l="image") | changes, trusted=bool)
    assert row is None or (row["id"].isdigit() and row["tags"] and abs(row["lat"]) <= 90)
