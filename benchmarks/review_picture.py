"""Make docs/review.jpg: the review page on a library cut from scikit-image's sample photos.

    uv run --with scikit-image benchmarks/review_picture.py

It needs Chromium, and uses the Inter font if that is installed.
"""

import itertools
import os
import random
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

from keywords import packet
from PIL import Image
from playwright.sync_api import sync_playwright

from kintag import Library
from kintag.web.guard import Token
from kintag.web.review.app import review_app
from kintag.web.serve import running

# Only photos that scikit-image's documentation gives as CC0 or public domain.
PHOTOS = {
    "rocket.jpg": ["Space", "Space|Launch"],  # SpaceX, public domain
    "astronaut.png": ["Space", "Portrait"],  # NASA, public domain
    "hubble_deep_field.jpg": ["Space", "Space|Galaxies"],  # NASA, public domain
    "chelsea.png": ["Animals|Cat"],  # Stefan van der Walt, CC0
    "coffee.png": ["Food|Coffee"],  # Rachel Michetti, CC0
    "camera.png": ["Portrait", "Black and white"],  # Lav Varshney, CC0
    "brick.png": ["Textures|Brick"],  # CC0Textures, CC0
    "grass.png": ["Textures|Grass"],  # linolafett, CC0
}
FRAMES = 6


def frame(photo: Image.Image, draw: random.Random) -> Image.Image:
    """A 4:3 part of a photo, from near its top, where the subjects are."""
    width = min(photo.width, photo.height * 4 / 3) * draw.uniform(0.6, 1)
    left = draw.uniform(0.2, 0.8) * (photo.width - width)
    top = draw.uniform(0, 0.4) * (photo.height - width * 3 / 4)
    return photo.crop((left, top, left + width, top + width * 3 / 4))


def make_library(folder: Path) -> Library:
    """Several frames of each photo, of which half are tagged."""
    samples = Path(find_spec("skimage").origin).with_name("data")
    draw, numbers = random.Random(1), itertools.count(2040)
    folder.mkdir()
    for name, tags in PHOTOS.items():
        photo = Image.open(samples / name).convert("RGB")
        for n in range(FRAMES):
            path = folder / f"IMG_{next(numbers)}.jpg"
            frame(photo, draw).save(path, quality=95)
            if n % 2:
                path.with_suffix(".xmp").write_text(packet(tags), "utf-8")
    return Library(folder, "fast")


def photograph(link: str, path: Path) -> None:
    """Review a few photos, and take the picture."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        size = {"width": 1320, "height": 650}
        page = browser.new_page(viewport=size, device_scale_factor=1.5, color_scheme="dark")
        page.goto(f"{link}#/review?tag=Space")
        page.wait_for_selector(".tile")
        for key in [*"aaaa", "ArrowDown", "x", "Home", "ArrowDown"]:
            page.keyboard.press(key)
        page.evaluate("scrollTo(0, 0)")
        page.wait_for_timeout(3000)
        page.screenshot(path=path, quality=88)


with tempfile.TemporaryDirectory() as work:
    os.environ["KINTAG_HOME"] = str(Path(work, "home"))
    library, token = make_library(Path(work, "Pictures")), Token()
    with running(review_app(library.review().load(), token)) as url:
        photograph(token.link(url), Path(__file__).parents[1] / "docs" / "review.jpg")
