"""Tagging and searching with the real model, on real photos of dogs, flowers and people."""

import json

import pytest
from pictures import save, write_sidecar

from kintag import KintagError, Library


def suggested(tagging, tag):
    return [p.path for p in tagging.photos if tag in dict(p.suggestions)]


def kinds(paths):
    return {path.rpartition("/")[2].partition("-")[0] for path in paths}


def test_learns_tags_whatever_their_names_and_abstains_on_the_rest(library, capsys):
    stages = set()
    tagging = library.tag(progress=lambda stage, done, total: stages.add(stage))
    for tag, kind in (("Rex", "dog"), ("Animals|Dog", "dog"), ("Project 12", "flower")):
        assert kinds(suggested(tagging, tag)) == {kind}
        assert len(suggested(tagging, tag)) >= 7
    standings = {report.tag: report.standing for report in tagging.tags}
    assert [tag for tag in standings if suggested(tagging, tag)] == [
        "Animals|Dog",
        "Project 12",
        "Rex",
    ]
    assert standings["Isabel"] == standings["People|Charles Darwin"] == "person"
    assert standings["nikon"] == standings["2007"] == "not visible"
    assert "Learning tags" in stages
    assert capsys.readouterr() == ("", "")


def test_changes_nothing_among_the_photos(library, root):
    before = {path: path.stat().st_ctime_ns for path in root.rglob("*")}
    library.tag()
    assert {path: path.stat().st_ctime_ns for path in root.rglob("*")} == before


def test_completes_a_partly_tagged_photo(library, root):
    write_sidecar(root / "tagged/dog-1.jpg", ["Rex"])
    (photo,) = (p for p in library.tag().photos if p.path == "tagged/dog-1.jpg")
    assert [suggestion.tag for suggestion in photo.suggestions] == ["Animals|Dog"]


def test_a_photo_with_many_tags_gets_its_top_without_learning_again(library, root):
    write_sidecar(root / "new/dog-20.jpg", [f"Note {number}" for number in range(60)])
    library.tag(starter=True)
    stages = set()
    photos = library.tag(starter=True, top=40, progress=lambda stage, *_: stages.add(stage)).photos
    assert not stages
    deepest = library.tag(starter=True, top=400).photos
    assert [p.suggestions for p in photos] == [p.suggestions[:40] for p in deepest]


def test_top_gives_the_best_tags_that_a_photo_lacks(library):
    for photo in library.tag(top=3).photos:
        tags, scores = zip(*photo.suggestions, strict=True)
        assert len(set(tags) - set(photo.tags)) == 3
        assert list(scores) == sorted(scores, reverse=True)


def test_a_run_with_nothing_changed_learns_nothing_and_says_the_same(library):
    first, stages = library.tag(), set()
    assert library.tag(progress=lambda stage, done, total: stages.add(stage)) == first
    assert not stages


def test_a_moved_photo_is_not_embedded_again(library, root):
    library.tag()
    (root / "new").rename(root / "sorted")
    tagging = library.tag()
    assert (tagging.embedded, kinds(suggested(tagging, "Rex"))) == (0, {"dog"})


def test_a_subfolder_learns_from_the_whole_library(library, root):
    library.photos()
    tagging = Library(root / "new").tag()
    assert (len(tagging.photos), tagging.learned_from) == (40, 60)
    assert "dog-15.jpg" in suggested(tagging, "Rex")


def test_remembers_the_tags_never_to_suggest(library):
    library.tag(never=["rex", "Animals"])
    assert {s.tag for p in library.tag().photos for s in p.suggestions} == {"Project 12"}
    assert not suggested(library.tag(top=20), "Animals|Dog")
    assert suggested(library.tag(never=[]), "Rex")


def test_an_untagged_folder_gets_everyday_tags(root):
    tagging = Library(root / "new", "fast").tag()
    assert kinds(suggested(tagging, "Dog")) == {"dog"}
    assert kinds(suggested(tagging, "Flower")) == {"flower"}


def test_new_names_are_believed_only_if_they_are_of_things(root):
    names = ["Hund", "2007", "nikon", "model released", "Isabel", "People|Rose"]
    tagging = Library(root / "new", "fast").tag(names)
    assert {s.tag for p in tagging.photos for s in p.suggestions} == {"Hund"}
    assert kinds(suggested(tagging, "Hund")) == {"dog"}


@pytest.mark.parametrize("source", ["tagged", "table.jsonl"])
def test_learns_from_another_collection(root, source):
    rows = [{"path": f"tagged/{p.name}", "tags": ["Rex"]} for p in root.glob("tagged/dog-*.jpg")]
    (root / "table.jsonl").write_text("\n".join(map(json.dumps, rows)))
    library = Library(root / "new", "fast")
    assert kinds(suggested(library.tag(learn_from=root / source), "Rex")) == {"dog"}
    assert kinds(hit.path for hit in library.search("rex", top=5)) == {"dog"}


def test_an_event_spreads_but_a_subject_or_a_note_does_not(mirflickr, library, root):
    for n, image in enumerate(mirflickr("structures", 12, ["people", "night"])):
        tags = ["Trip 2021", "to print"] if n < 5 else []
        save(image, root / "trip" / f"{n}.jpg", tags, hours=9000 + n / 10)
    for n, image in enumerate([*mirflickr("bird_r1", 4), *mirflickr("food", 8)]):
        save(image, root / "walk" / f"{n}.jpg", ["Tweety"] * (n < 4), hours=9900 + n / 10)
    tagging = library.tag()
    assert set(suggested(tagging, "Trip 2021")) == {f"trip/{n}.jpg" for n in range(5, 12)}
    assert suggested(tagging, "to print") == suggested(tagging, "Tweety") == []
    (why,) = (each for each in library.explain("trip/11.jpg") if each.tag == "Trip 2021")
    assert why.grounds == "time and place"
    assert {"trip/4.jpg"} <= set(why.photos) <= {f"trip/{n}.jpg" for n in range(5)}


def test_explains_a_suggestion_by_its_likest_examples(library):
    why = library.explain("new/dog-15.jpg")[0]
    assert (why.grounds, len(why.photos)) == ("likeness", 3)
    assert all(path.startswith("tagged/dog") for path in why.photos)


@pytest.mark.parametrize("query", ["Rex", "animals", "dog", "Animals|Dog", "rex, 2007"])
def test_search_by_tag_puts_tagged_photos_first_and_then_finds_others(library, query):
    paths = [hit.path for hit in library.search(query, top=20)]
    assert kinds(paths) == {"dog"}
    assert [path.split("/")[0] for path in paths] == ["tagged"] * 15 + ["new"] * 5


def test_search_wants_all_of_several_tags(library):
    found = {hit.path for hit in library.search("Rex", "nikon", top=7)}
    assert found == {f"tagged/dog-{n}.jpg" for n in range(1, 15, 2)}


def test_search_by_text_and_by_photo(library, root):
    assert kinds(hit.path for hit in library.search("city lights after dark", top=5)) == {"night"}
    paths = [hit.path for hit in library.search(root / "new/flower-20.jpg", top=5)]
    assert (kinds(paths), len(paths), "new/flower-20.jpg" in paths) == ({"flower"}, 5, False)


@pytest.mark.parametrize(("query", "cause"), [(" ", "Give a tag"), ("gone.jpg", "no photo gone")])
def test_search_says_what_is_wrong_with_a_query(library, query, cause):
    with pytest.raises(KintagError, match=cause):
        library.search(query)


def test_tagging_a_parent_takes_over_the_library_of_its_subfolder(root):
    Library(root / "new", "fast").tag(never=["Rex"], learn_from=root)
    tagging = Library(root).tag()
    assert (tagging.embedded, suggested(tagging, "Rex")) == (0, [])
    assert Library(root / "new").tag(learn_from=root).learned_from == 60


def test_a_pet_or_person_named_after_a_flower_is_not_guessed_from_the_name(library, root):
    write_sidecar(root / "tagged/face-1.jpg", ["Rose"])
    for n in range(3):
        write_sidecar(root / f"tagged/dog-{n}.jpg", ["Daisy"])
    tagging = library.tag()
    assert suggested(tagging, "Rose") == suggested(tagging, "Daisy") == []


def test_a_thing_in_the_branch_of_people_is_no_person(library, root):
    for n in range(15):
        write_sidecar(root / f"tagged/face-{n}.jpg", ["People|Portrait"])
    assert kinds(suggested(library.tag(), "People|Portrait")) == {"face"}


def test_the_starter_tags_do_not_repeat_the_librarys_own(library):
    tagging = library.tag(starter=True)
    assert kinds(suggested(tagging, "Flower")) == {"flower"}
    assert "Dog" not in [report.tag for report in tagging.tags]


def test_a_broad_subject_does_not_spread_through_its_shoot(mirflickr, library, root):
    images = [*mirflickr("sky", 5, ["night"]), *mirflickr("structures", 7, ["sky"])]
    for n, image in enumerate(images):
        save(image, root / "walk" / f"{n}.jpg", ["Sky"] * (n < 5), hours=9000 + n / 10)
    assert not [path for path in suggested(library.tag(), "Sky") if path.startswith("walk")]
