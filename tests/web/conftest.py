import pytest
from playwright.sync_api import expect, sync_playwright
from programs import needed

PATIENCE_MS = 30_000


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium."""
    chromium = needed("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab with no cookies. The test fails if the page breaks its Content-Security-Policy."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        tab = context.new_page()
        logged = []
        tab.on("console", lambda message: logged.append(message.text))
        yield tab
    assert not [line for line in logged if "Content Security Policy" in line or "Trusted" in line]
