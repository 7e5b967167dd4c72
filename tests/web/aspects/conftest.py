from contextlib import closing
from types import SimpleNamespace

import pytest
from PIL import Image
from studies import begin

from kintag.web.aspects.app import study_app
from kintag.web.guard import Token
from kintag.web.serve import running


@pytest.fixture
def site(tmp_path):
    """A served study of 17 photos with images, and no honeypots yet."""
    exif = Image.Exif()
    exif[0x010E] = "a private caption"
    notes = {"exif": exif, "comment": b"a private comment", "xmp": b"<a>private</a>"}
    Image.new("RGB", (60, 40), "teal").save(tmp_path / "photo.jpg", **notes)
    token = Token()
    with (
        closing(begin(tmp_path, 17, 30, path="photo.jpg")) as study,
        running(study_app(study, token)) as url,
    ):
        yield SimpleNamespace(study=study, url=url, organiser=token.link(f"{url}/organiser"))
