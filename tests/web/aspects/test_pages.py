import json

from playwright.sync_api import expect
from studies import make_honeypots, right, valid_groupings

from kintag.fairness.aspects.organiser import Organiser
from kintag.fairness.aspects.overview import overview


def join(page, site, worker="w1", english="fluent"):
    page.goto(f"{site.url}/?workerId={worker}")
    page.get_by_label("Your English").select_option(english)
    page.get_by_label("I accept").check()
    page.get_by_role("button", name="Join").click()


def start(page, site):
    make_honeypots(site.study, 3)
    join(page, site)
    page.get_by_role("button", name="Start a task").click()
    return tags_at(page, 1)


def tags_at(page, position):
    expect(page.locator("#position")).to_have_text(f"Photo {position} of 20")
    return page.locator("#desk .pool .tag").all_text_contents()


def chip(page, tag):
    return page.locator("#desk").get_by_text(tag, exact=True)


def box(page, place):
    return page.locator(f'#desk [data-place="{place}"]')


def centre(locator):
    edges = locator.bounding_box()
    return {"x": edges["x"] + edges["width"] / 2, "y": edges["y"] + edges["height"] / 2}


def drag_into_groups(page, groups):
    for number, group in enumerate(groups, 1):
        for place, tag in zip(["new"] + [number] * len(group), group, strict=False):
            page.mouse.move(**centre(chip(page, tag)))
            page.mouse.down()
            page.mouse.move(**centre(box(page, place)))
            page.mouse.up()


def stored(site):
    with site.study.transaction() as db:
        rows = db.execute("SELECT groups FROM turns WHERE done ORDER BY position")
        return [groups and sorted(map(sorted, json.loads(groups))) for (groups,) in rows]


def test_a_worker_completes_a_task_by_dragging(page, site):
    start(page, site)
    expect(page.get_by_alt_text("The photo")).to_have_js_property("naturalWidth", 60)
    expected = []
    for position in range(1, 21):
        expected.append(right(tags_at(page, position)))
        drag_into_groups(page, expected[-1])
        page.mouse.click(**centre(page.get_by_role("button", name="Submit")))
    (verdict,) = Organiser(site.study).verify(page.get_by_label("Completion code").input_value())
    assert (verdict.worker, verdict.state) == ("w1", "accepted")
    assert stored(site) == expected
    assert list(valid_groupings(site.study).values()) == [["w1"]] * 17


def test_a_photo_is_grouped_by_keyboard_alone(page, site):
    a, b, c, d = start(page, site)
    for key in ["n", "ArrowRight", "1", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_text("Put every tag in a group first: 2 tags left.")).to_be_visible()
    for key in ["1", "z", "r", "Backspace", "Shift+Tab", "Tab", "n", "Enter"]:
        page.keyboard.press(key)
    tags_at(page, 2)
    assert stored(site) == [sorted([sorted([a, c]), [b], [d]])]


def test_the_keys_still_work_after_the_instructions_or_a_click_on_the_photo(page, site):
    a, b, *_ = start(page, site)
    page.get_by_role("button", name="Instructions").click()
    page.keyboard.press("Escape")
    expect(chip(page, a)).to_be_focused()
    page.keyboard.press("n")
    page.get_by_alt_text("The photo").click()
    page.keyboard.press("1")
    expect(box(page, 1).locator(".tag")).to_have_text([a, b])


def test_on_a_phone_a_finger_drags_and_taps(browser, site):
    with browser.new_context(viewport={"width": 360, "height": 740}, has_touch=True) as phone:
        page = phone.new_page()
        a, b, c, d = start(page, site)
        touch = phone.new_cdp_session(page)
        path = [[centre(chip(page, b))], [centre(box(page, "new"))], []]
        for kind, points in zip(["Start", "Move", "End"], path, strict=True):
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        expect(box(page, 1)).to_contain_text(b)
        chip(page, d).tap()
        expect(chip(page, d)).to_have_attribute("aria-pressed", "true")
        box(page, 1).tap()
        page.get_by_role("button", name="Rest on their own").tap()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.get_by_role("button", name="Submit").tap()
        tags_at(page, 2)
    assert stored(site) == [sorted([[a], sorted([b, d]), [c]])]


def test_a_worker_comes_back_in_another_browser_and_finds_their_place(page, site):
    make_honeypots(site.study, 3)
    join(page, site)
    link = page.get_by_label("Return link", exact=True).input_value()
    page.get_by_role("button", name="Start a task").click()
    for left in (3, 2, 1):
        page.get_by_role("button", name=f"Skip ({left} left)").click()
    tags = tags_at(page, 4)
    page.context.clear_cookies()
    join(page, site)
    expect(page.get_by_role("alert")).to_contain_text("already joined")
    page.goto(link)
    assert tags_at(page, 4) == tags
    expect(page.get_by_role("button", name="Skip (0 left)")).to_be_disabled()


def test_the_page_notices_when_the_time_is_up(page, site):
    page.clock.install()
    start(page, site)
    now = site.study.clock()
    site.study.clock = lambda: now + 46 * 60
    page.clock.fast_forward("46:00")
    expect(page.get_by_text("The time ran out")).to_be_visible()


def test_the_demonstration_moves_by_itself_unless_motion_is_reduced(page, site):
    page.clock.install()
    page.emulate_media(reduced_motion="reduce")
    page.goto(site.url)
    grouped = page.locator(".stage .group .tag")
    expect(page.get_by_role("button", name="Next step")).to_be_visible()
    page.clock.run_for(10_000)
    assert page.evaluate("document.getAnimations().length") == grouped.count() == 0
    page.get_by_role("button", name="Next step").click()
    expect(grouped).to_have_text(["dog"])
    page.emulate_media(reduced_motion="no-preference")
    expect(page.locator(".stage .ghost")).to_be_attached()
    expect(grouped.nth(1)).to_be_attached()


def test_the_organiser_makes_a_honeypot_and_sees_names_as_text(page, site):
    join(page, site, "<b>w</b>", "basic")
    expect(page.get_by_text("This study needs fluent English")).to_be_visible()
    page.goto(site.organiser)
    expect(page.locator("#advice")).to_contain_text("make 3 more")
    expect(page.locator("#desk .pool .tag")).to_have_count(4)
    groups = right(set(page.locator("#desk .pool .tag").all_text_contents()) - {"holidays"})
    drag_into_groups(page, groups)
    page.get_by_role("button", name="Save honeypot").click()
    expect(page.get_by_role("alert")).to_contain_text("Keep at least 4 tags")
    page.get_by_role("button", name="Rest on their own").click()
    page.get_by_role("button", name="Save honeypot").click()
    expect(page.locator("#advice")).to_contain_text("make 2 more")
    assert overview(site.study).honeypots[0].groups == [*groups, ["holidays"]]
    page.get_by_role("link", name="Progress").click()
    expect(page.locator("#workers td").first).to_have_text("<b>w</b>")
