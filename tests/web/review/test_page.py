"""The page in Chromium."""

import threading

import pytest
from pictures import write_sidecar
from playwright.sync_api import expect

from kintag import KintagError, Library
from kintag.web.guard import Token
from kintag.web.review.app import review_app
from kintag.web.serve import running

BALL = "#/review?tag=Toys%7CBall"
MARKUP = "<img src=x onerror=document.title=1>&amp;\"'"


def visit(page, site, place):
    page.goto(site.link + place)
    expect(page.locator(".tile").first).to_be_visible()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def paths(page, tiles=".tile"):
    return page.locator(f"{tiles} .picture").evaluate_all("all => all.map(one => one.title)")


def settle(page):
    """Wait until the decisions are saved and the grid has taken the new ranking."""
    page.evaluate("import('/review/decisions.js').then(module => module.allSaved())")
    expect(page.locator(".sheet")).to_have_attribute("aria-busy", "false")


def shapes(found):
    return {path.partition("/")[2].partition("-")[0] for path in found}


def test_reviewing_from_the_keyboard_and_taking_back(page, site):
    visit(page, site, BALL)
    assert "token" not in page.url
    tagged, offered = site.having("Toys|Ball"), paths(page)
    assert shapes(offered[:14]) == {"ball"}

    press(page, "a", "x", "Shift+ArrowRight", "Shift+ArrowRight", "a")
    settle(page)
    assert site.having("Toys|Ball") - tagged == {offered[0], *offered[2:5]}
    assert paths(page, "[data-verdict=rejected]") == [offered[1]]

    press(page, "z")
    settle(page)
    assert site.having("Toys|Ball") - tagged == {offered[0]}
    assert paths(page, "[data-verdict=accepted]") == [offered[0]]

    press(page, "ArrowRight", "Shift+A")
    settle(page)
    assert site.having("Toys|Ball") - tagged == {offered[0], *offered[2:4]}
    page.reload()
    expect(page.locator(".tile").first).to_be_visible()
    assert set(paths(page)).isdisjoint(offered[:4])


def test_a_decision_moves_nothing_in_view_and_reranks_the_rest(page, site, review):
    visit(page, site, BALL)
    in_view = """all => all.map(one => [one.title, one.getBoundingClientRect().toJSON()])
                           .filter(([, box]) => box.top < innerHeight)"""
    page.locator(".picture").nth(1).click()
    page.locator(".picture").nth(6).click(modifiers=["Shift"])
    before, order = page.locator(".picture").evaluate_all(in_view), paths(page)
    page.get_by_role("group", name="Decide").get_by_role(
        "button", name="Reject", exact=True
    ).click()
    settle(page)
    assert paths(page, "[data-verdict=rejected]") == order[1:7]
    assert page.locator(".picture").evaluate_all(in_view) == before

    rest = paths(page)[len(before) + 5 :]
    ranked = [card.path for card in review.candidates("Toys|Ball", limit=100).items]
    assert rest == [path for path in ranked if path in rest] != order[len(before) + 5 :]


def test_a_decision_that_fails_is_shown_and_unmarked(page, site, review, monkeypatch):
    def full_disk(*_):
        raise KintagError("The disk is full.")

    monkeypatch.setattr(review, "decide", full_disk)
    visit(page, site, BALL)
    press(page, "a")
    expect(page.get_by_role("alert")).to_contain_text("Not saved: The disk is full.")
    assert paths(page, "[data-verdict=accepted]") == []


def test_teaching_a_new_tag(page, site):
    visit(page, site, BALL)
    page.get_by_role("button", name="Teach a new tag").click()
    page.get_by_label("Name").fill("Green triangle")
    press(page, "Enter")
    expect(page.get_by_role("heading", name="Green triangle")).to_be_visible()
    expect(page.locator(".tile")).to_have_count(10)
    for answered in (10, 20):
        for path in paths(page)[-10:]:
            if "tent" in path:
                page.get_by_label(f"Accept Green triangle for {path.partition('/')[2]}").click()
        press(page, "d")
        expect(page.locator(".tile")).to_have_count(answered + 10)
    asked = set(paths(page)[:20])
    assert site.having("Green triangle") == {path for path in asked if "tent" in path} != set()

    page.get_by_role("link", name="Best first").click()
    expect(page.locator(".tile")).to_have_count(78 - 20)
    assert shapes(paths(page)[:10]) == {"tent"} and asked.isdisjoint(paths(page))


def test_forgetting_a_mistyped_name(page, site):
    visit(page, site, BALL)
    page.get_by_role("button", name="Teach a new tag").click()
    page.get_by_label("Name").fill("Tiangle")
    press(page, "Enter")
    page.get_by_role("button", name="Forget it").click()
    expect(page.get_by_text("Tiangle")).to_have_count(0)


def test_searching_by_tag_by_text_and_by_photo(page, site):
    visit(page, site, BALL)
    for query, shape in (("Box", "box"), ("a green triangle", "tent")):
        press(page, "/")
        page.keyboard.type(query)
        press(page, "Enter")
        expect(page.get_by_role("heading", name=f"“{query}”")).to_be_visible()
        settle(page)
        assert shapes(paths(page)[:10]) == {shape}
    example = paths(page)[0]
    press(page, "s")
    expect(page.get_by_role("heading", name="Similar photos")).to_be_visible()
    settle(page)
    assert shapes(paths(page)[:5]) == {"tent"} and example not in paths(page)


def test_a_long_grid_loads_as_it_is_scrolled_and_tags_a_selection(page, site):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, site, "#/photos")
    expect(page.locator(".tile")).to_have_count(60)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    press(page, "End")
    expect(page.locator(".tile")).to_have_count(78)
    press(page, "End", "Shift+ArrowLeft", "t")
    page.keyboard.type("Holiday")
    press(page, "Enter")
    expect(page.get_by_text("Holiday accepted for 2 photos")).to_be_visible()
    assert site.having("Holiday") == set(paths(page)[-2:])


def test_a_photo_explains_its_suggestions_and_completes_tags(page, site):
    visit(page, site, BALL)
    path = paths(page)[0]
    press(page, "Enter")
    best = page.locator(".reason", has_text="Toys › Ball")
    expect(best).to_contain_text("%")
    kin = best.locator(".kin a").evaluate_all("all => all.map(one => one.title)")
    assert kin and set(kin) <= site.having("Toys|Ball")

    press(page, "t", "b", "o")
    expect(page.get_by_role("option", selected=True)).to_have_text("Toys › Box")
    press(page, "Enter")
    expect(page.get_by_label("Remove Toys › Box")).to_be_visible()
    assert path in site.having("Toys|Box")
    press(page, "Escape")
    page.get_by_label("Remove Toys › Box").click()
    expect(page.locator(".chip.struck")).to_have_text("Toys › Box")
    assert path not in site.having("Toys|Box")
    press(page, "Escape")
    expect(page.locator(".picture").first).to_be_focused()


@pytest.fixture
def mistagged(root):
    write_sidecar(root / "old" / "box-0.jpg", ["Toys|Ball"])


def test_the_overview_counts_tags_and_leads_to_its_doubts(page, mistagged, site):
    page.goto(site.link + "#/tags")
    row = page.get_by_role("row", name="Ball")
    expect(row.get_by_role("cell").nth(1)).to_have_text("13")
    expect(page.get_by_role("rowheader")).to_have_text(["Toys", "Ball", "Box"])
    page.get_by_role("link", name="look wrong or missing").click()
    expect(page.get_by_text("Add Box?")).to_be_visible()
    page.get_by_label("Accept Toys › Box for box-0.jpg").click()
    settle(page)
    assert "old/box-0.jpg" in site.having("Toys|Box")


def test_writing_and_undoing_show_a_preview_first(page, site):
    before = site.files()
    visit(page, site, BALL)
    path = paths(page)[0]
    press(page, "a", "w")
    for _ in range(5):
        page.get_by_label("Only my decisions").click()
    expect(page.get_by_text("1 file will change.")).to_be_visible()
    expect(page.get_by_label("Changes")).to_contain_text("+ Toys › Ball")
    assert site.files() == before

    page.get_by_role("button", name="Write 1 file").click()
    expect(page.get_by_text("Wrote 1 file.")).to_be_visible()
    ((sidecar, content),) = site.files().items() - before.items()
    assert sidecar.is_relative_to(site.root / "new") and b"Toys|Ball" in content
    assert sidecar.name.partition(".")[0] in path

    expect(page.get_by_label("Take back the last decision")).to_be_disabled()

    page.get_by_role("button", name="Undo a write").click()
    expect(page.get_by_label("Changes")).to_contain_text("deleted")
    assert sidecar.exists()
    page.get_by_role("button", name="Restore 1 file").click()
    expect(page.get_by_text("Restored 1 file.")).to_be_visible()
    assert site.files() == before


def test_exporting_downloads_a_file(page, site):
    visit(page, site, BALL)
    press(page, "e")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert download.value.suggested_filename == "photos-tags.csv"
    assert "old/ball-0.jpg,Toys|Ball" in download.value.path().read_text()


@pytest.fixture
def marked_up(root):
    photo = (root / "new" / "tent-12.jpg").rename(root / f"{MARKUP}.jpg")
    write_sidecar(photo, [MARKUP])


def test_tags_and_file_names_stay_text(page, marked_up, site):
    def is_text_in(selector):
        expect(page.locator(selector).first).to_contain_text(MARKUP)
        assert page.locator("img[src=x]").count() == 0

    visit(page, site, "#/photos")
    is_text_in(".caption")
    press(page, "Enter")
    is_text_in("dialog h2")
    is_text_in("dialog .chip")
    page.goto(site.url + "/#/tags")
    is_text_in("tbody")
    page.get_by_role("link", name=MARKUP).click()
    is_text_in("h1")
    settle(page)
    press(page, "a", "w")
    is_text_in(".changes")
    assert page.title() == "photos · Kintag"


def test_loading_shows_its_progress_its_failure_and_the_files_it_skipped(page, root):
    (root / "broken.jpg").write_text("no photo")
    library = Library(root.rename(root.with_name(MARKUP)), "fast")
    review, token, go_on = library.review(), Token(), threading.Event()
    load = review.load

    def interrupted(progress):
        progress("Reading photos", 30, 78)
        go_on.wait(60)
        if not attempts.pop():
            raise KintagError("The drive was unplugged.")
        load(progress)

    attempts, review.load = [True, False], interrupted
    with running(review_app(review, token)) as url:
        page.goto(token.link(url))
        expect(page.get_by_role("status")).to_have_text("Reading photos30 of 78")
        go_on.set()
        expect(page.get_by_role("alert")).to_have_text("The drive was unplugged.")
        page.get_by_role("button", name="Try again").click()
        expect(page.locator(".tile").first).to_be_visible()
        expect(page.locator(".brand")).to_contain_text(MARKUP)
        page.get_by_role("button", name="Show why").click()
        expect(page.get_by_role("dialog")).to_contain_text("broken.jpg: ")


def test_keys_move_among_tags_and_learn_again(page, site):
    visit(page, site, BALL)
    for keys, title in ((["j"], "Toys › Box"), (["f", "b", "a", "Enter"], "Toys › Ball")):
        press(page, *keys)
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
    settle(page)
    first = paths(page)[0]
    press(page, "Enter")
    expect(page.locator(".reason").first).to_contain_text("Ball")
    press(page, "1", "Escape")
    expect(page.locator(".tile").first).to_have_attribute("data-verdict", "accepted")
    press(page, "r")
    settle(page)
    assert first not in paths(page)

    write_sidecar(site.root / "old" / "tent-0.jpg", ["Camping"])
    press(page, "l")
    expect(page.get_by_role("link", name="Camping")).to_be_visible()
