import os

import pytest

from kintag.errors import KintagError
from kintag.photos.find import File, find_photos


def make(root, *paths):
    for path in paths:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(b"abc")


def listed(root):
    return [
        [file.path for file in (*photo.images, *photo.sidecars)]
        for photo in find_photos(root).photos
    ]


def test_photos_are_sorted_and_carry_their_status(tmp_path):
    make(tmp_path, "b.JPG", "a/z.heic", "notes.txt", "clip.mov", "orphan.xmp", "jpg")
    first, second = find_photos(tmp_path).photos
    status = (tmp_path / "b.JPG").stat()
    assert first.path == "a/z.heic"
    assert second.images == (File("b.JPG", 3, status.st_mtime_ns, status.st_ctime_ns),)


@pytest.mark.parametrize(
    "photos",
    [
        [["a.JPG", "a.CR2", "a.CR2.xmp", "a.JPG.XMP", "a.Xmp"]],
        [["a.heic", "a.dng"]],
        [["a.jpg", "a.jpg.xmp", "a.xmp"], ["a.png", "a.xmp"]],
        [["a.jpg", "a.nef", "a.xmp"], ["a.tif"]],
        [["a.dng"], ["a.jpg", "a.nef"]],
        [["a.nef"], ["sub/a.jpg"]],
        [["IMG.JPG", "img.jpg.xmp"]],
        [["a.b.jpg", "a.b.xmp"], ["a.jpg"]],
        [["Föhr.jpg", "Fo\u0308hr.xmp"]],
    ],
)
def test_files_are_grouped_into_photos(tmp_path, photos):
    make(tmp_path, *(path for photo in photos for path in photo))
    assert listed(tmp_path) == photos


def test_junk_is_skipped(tmp_path):
    junk = ["@eaDir", "#recycle", ".thumbnails", "x/Cat Previews.lrdata", "$RECYCLE.BIN"]
    make(tmp_path, "._a.jpg", "a.jpg", *(f"{folder}/b.jpg" for folder in junk))
    make(tmp_path, "P.photoslibrary/originals/0/c.jpg", "P.photoslibrary/resources/c.jpg")
    assert listed(tmp_path) == [["P.photoslibrary/originals/0/c.jpg"], ["a.jpg"]]


def test_links_are_followed_but_list_no_photo_twice(tmp_path):
    root = tmp_path / "library"
    make(tmp_path, "library/z/a.jpg", "drive/b.jpg", "loose/c.jpg", "beside.jpg")
    links = {"alias": "z", "z/loop": "..", "up": "..", "more": "../drive", "same.jpg": "z/a.jpg"}
    links |= {"c1.jpg": "../loose/c.jpg", "c2.jpg": "../loose/c.jpg", "gone.jpg": "nowhere"}
    for link, target in links.items():
        (root / link).symlink_to(target)
    assert listed(root) == [["c1.jpg"], ["more/b.jpg"], ["z/a.jpg"]]
    assert find_photos(root).skipped == {"gone.jpg": "no such file or directory"}


def test_only_regular_files_are_photos(tmp_path):
    os.mkfifo(tmp_path / "pipe.jpg")
    make(tmp_path, "folder.jpg/a.jpg")
    assert listed(tmp_path) == [["folder.jpg/a.jpg"]]


def test_a_name_that_is_not_utf_8_leads_back_to_its_file(tmp_path):
    make(tmp_path, os.fsdecode(b"caf\xe9/\xff.jpg"))
    (photo,) = find_photos(tmp_path).photos
    assert (tmp_path / photo.path).read_bytes() == b"abc"


def test_an_unreadable_folder_is_named_and_the_rest_is_found(tmp_path, monkeypatch):
    make(tmp_path, "locked/a.jpg", "open/b.jpg")
    scandir = os.scandir

    # File modes do not stop the superuser, who often runs the tests.
    def refuse(path):
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse)
        found = find_photos(tmp_path)
    assert [photo.path for photo in found.photos] == ["open/b.jpg"]
    assert found.skipped == {"locked": "permission denied"}


def test_a_missing_root_is_an_error_and_not_an_empty_library(tmp_path):
    with pytest.raises(KintagError, match="no such file"):
        find_photos(tmp_path / "unplugged")
