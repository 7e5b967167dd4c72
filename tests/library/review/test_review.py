"""Reviewing real photos with the real model."""

import io
import json
import threading

import pytest
from pictures import write_sidecar
from PIL import Image

from kintag import KintagError, Library


@pytest.fixture
def review(library):
    return library.review().load()


def ids(review, *names):
    known = {card.path: card.id for card in review.photos(limit=1000).items}
    return [known[f"{name}.jpg"] for name in names]


def kinds(cards):
    return [card.path.rpartition("/")[2].partition("-")[0] for card in cards]


def overview(review, tag):
    return next(each for each in review.tags() if each.tag == tag)


def test_candidates_are_the_likeliest_photos_without_the_tag(review):
    page = review.candidates("project 12", limit=8)
    assert kinds(page.items) == ["flower"] * 8
    assert all(card.path.startswith("new/") for card in page.items)
    assert page.total == 85
    assert review.candidates("Project 12", offset=3, limit=5).items == page.items[3:]


def test_a_decision_is_saved_at_once_and_can_be_taken_back(review, root):
    (dog,) = ids(review, "new/dog-20")
    before = overview(review, "Animals|Dog")
    first = review.decide([dog], "dog", "accepted")
    assert {p.path: p.tags for p in Library(root).photos().photos}["new/dog-20.jpg"] == (
        "Animals|Dog",
    )
    assert overview(review, "Animals|Dog").examples == before.examples + 1
    second = review.decide([dog], "Animals|Dog", "rejected")
    assert (review.photo(dog).tags, review.photo(dog).rejected) == ([], ["Animals|Dog"])
    review.take_back(second)
    assert review.photo(dog).tags == ["Animals|Dog"]
    review.take_back(first)
    assert overview(review, "Animals|Dog") == before


def test_a_rejected_tag_is_never_suggested_again(review, library):
    def suggested():
        photos = library.tag(top=50).photos
        return next(dict(p.suggestions) for p in photos if p.path == "new/dog-20.jpg")

    assert "Animals|Dog" in suggested()
    review.decide(ids(review, "new/dog-20"), "Animals", "rejected")
    assert "Animals|Dog" not in suggested()
    assert "new/dog-20.jpg" not in [c.path for c in review.candidates("Animals|Dog").items]


def test_a_few_answers_teach_a_name_that_means_nothing(review):
    tag = review.teach("  Series   B ")
    assert tag == "Series B"
    for _ in range(6):
        for card in review.candidates(tag, "teaching", limit=4).items:
            review.decide([card.id], tag, "accepted" if "night" in card.path else "rejected")
    assert kinds(review.candidates(tag, limit=8).items) == ["night"] * 8
    assert kinds(review.load().candidates(tag, limit=8).items) == ["night"] * 8


def test_a_taught_name_ranks_by_itself_and_stays_until_it_is_forgotten(review, library):
    review.teach("Blossom")
    assert kinds(review.candidates("blossom", limit=8).items) == ["flower"] * 8
    assert "Blossom" in [report.tag for report in library.tag().tags]
    review.forget("Blossom")
    assert "Blossom" not in [each.tag for each in review.tags() + library.tag().tags]
    with pytest.raises(KintagError, match="in use"):
        review.forget("Rex")


def test_a_forgotten_name_takes_its_levels_along_and_can_be_taught_again(review):
    before = [each.tag for each in review.tags()]
    review.teach("Animals|Plants|Blossom")
    standing = overview(review.load(), "Animals|Plants|Blossom").standing
    review.forget("Animals|Plants|Blossom")
    assert [each.tag for each in review.tags()] == before
    review.teach("Animals|Plants|Blossom")
    assert overview(review, "Animals|Plants|Blossom").standing == standing != "never"


def test_rejections_take_back_the_confidence_in_their_like(review):
    sure = [card.id for card in review.candidates("Project 12").items if card.confident]
    assert len(sure) >= 7
    examples = [card.id for card in review.examples("Project 12").items]
    review.decide(examples + sure[2:], "Project 12", "rejected")
    assert overview(review, "Project 12").suggested == 0


def test_finds_tags_that_look_wrong_or_missing(library, root):
    write_sidecar(root / "tagged/flower-3.jpg", ["2007"])
    write_sidecar(root / "tagged/face-3.jpg", ["Project 12"])
    review = library.review().load()
    doubts = {(d.photo.path, d.kind) for d in review.doubts("Project 12").items}
    assert doubts == {("tagged/flower-3.jpg", "missing"), ("tagged/face-3.jpg", "wrong")}
    review.decide(ids(review, "tagged/flower-3", "tagged/face-3"), "Project 12", "accepted")
    assert review.doubts("Project 12").total == 0


def test_a_photo_explains_its_suggestions_and_completes_tags(review):
    (dog,) = ids(review, "new/dog-20")
    reason = next(r for r in review.photo(dog).suggestions if r.tag == "Animals|Dog")
    assert (reason.grounds, kinds(reason.photos)) == ("likeness", ["dog"] * 3)
    assert [each.tag for each in review.complete(dog, "DO")] == ["Animals|Dog"]
    review.decide([dog], "Animals|Dog", "accepted")
    following = [each.tag for each in review.complete(dog, top=2)]
    assert "Rex" in following
    assert "Animals|Dog" not in following


def test_searches_by_tag_text_and_photo_but_opens_no_file(review, root):
    assert kinds(review.search("dog", limit=20).items) == ["dog"] * 20
    assert kinds(review.search("a flower in bloom", limit=5).items) == ["flower"] * 5
    (flower,) = ids(review, "new/flower-20")
    alike = review.search(like=flower, limit=3).items
    assert kinds(alike) == ["flower"] * 3
    assert flower not in [card.id for card in alike]
    assert review.search(str(root / "new/dog-20.jpg")).items[0].score < 0.99


def test_a_subfolder_shows_nothing_from_outside(review, root):
    (outside,) = ids(review, "tagged/dog-1")
    inner = Library(root / "new").review().load()
    assert inner.photos().total == 40
    for call in (inner.thumbnail, inner.photo):
        with pytest.raises(KintagError, match="no photo"):
            call(outside)


def test_decisions_made_while_it_learns_are_not_lost(review):
    (night,) = ids(review, "new/night-20")
    review.decide([night], "Rex", "rejected")
    decided = threading.Event()

    def meanwhile(stage, done, total):
        if stage == "Learning tags" and not decided.is_set():
            decided.set()
            review.decide([night], "Late", "accepted")

    assert review.load(meanwhile).photo(night).tags == ["Late"]
    assert overview(review, "Late").examples == 1


def test_an_untagged_library_keeps_its_everyday_tags_through_review(root):
    review = Library(root / "new", "fast").review().load()
    review.decide([review.candidates("Dog").items[0].id], "Dog", "accepted")
    assert kinds(review.load().candidates("Flower", limit=3).items) == ["flower"] * 3


@pytest.mark.parametrize("tag", ["", " | ", "a\x00b", "\ud800", "x" * 1001, "a|" * 70 + "a"])
def test_refuses_a_tag_that_no_file_could_hold(review, tag):
    with pytest.raises(KintagError, match="A tag"):
        review.decide(ids(review, "new/dog-20"), tag, "accepted")


def test_thumbnails_and_exports(review, tmp_path):
    (dog,) = ids(review, "new/dog-24")
    assert Image.open(io.BytesIO(review.thumbnail(dog))).size == (128, 128)
    review.decide([dog], "Walk", "accepted")
    review.export(tmp_path / "all.jsonl")
    rows = {
        r["path"]: r for r in map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines())
    }
    assert rows["new/dog-24.jpg"]["tags"] == ["Walk"]
    assert "Animals|Dog" in [each["tag"] for each in rows["new/dog-24.jpg"]["suggestions"]]
