import pytest
from library.writing.album import Album
from photos.samples import bag, noise, packet, save


@pytest.fixture
def album(tmp_path):
    """`a.jpg` has a tag in a sidecar, `b.jpg` one inside it, and `c.jpg` none."""
    folder = tmp_path / "photos"
    folder.mkdir()
    save(folder / "a.jpg", noise(16, 16))
    (folder / "a.jpg.xmp").write_bytes(packet(bag("dc:subject", "Old")))
    save(folder / "b.jpg", noise(24, 16), xmp=packet(bag("dc:subject", "Inside")))
    save(folder / "c.jpg", noise(32, 16))
    return Album(folder)
