"""A folder of photos for the tests to decide on, write to and look at through exiftool."""

import json
import subprocess

from programs import needed

from kintag.library.decisions import decide
from kintag.library.locate import locate
from kintag.library.scan import scan
from kintag.library.view import View
from kintag.library.writing.writer import Writer
from kintag.progress import silent

MAIN_FIELDS = ("XMP-dc:Subject", "XMP-lr:HierarchicalSubject", "XMP-digiKam:TagsList")


class Album:
    def __init__(self, folder):
        self.folder = folder
        self.location = locate(folder)
        self.index = self.location.index()
        self.writer = Writer(self.location, View(self.location.root, folder))

    def __truediv__(self, name):
        return self.folder / name

    def entries(self):
        return {e.path: e for e in scan(self.location.root, self.index, silent).entries}

    def tags(self, photo):
        return set(self.entries()[photo].tags)

    def rejected(self, photo):
        return set(self.entries()[photo].rejected)

    def accept(self, *tags, photos=None, has=True):
        entries = self.entries()
        decide(self.index, [(entries[p], tag, has) for p in photos or entries for tag in tags])

    def reject(self, *tags, photos=None):
        self.accept(*tags, photos=photos, has=False)

    def write(self, *suggested, **options):
        """Write, with these tags suggested for every photo."""
        offers = {entry.id: suggested for entry in self.entries().values()} if suggested else None
        return self.writer.write(offers, **options)

    def undo(self, **options):
        return self.writer.undo(**options)

    def files(self):
        paths = sorted(path for path in self.folder.rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}


def exiftool_reads(path):
    """By file name, every value that exiftool finds in a file or in a folder's files."""
    needed("exiftool")
    options = ["-json", "-api", "StructFormat=JSONQ", "-G1", "-a", "-u", "-n", "-b", "-struct"]
    result = subprocess.run(["exiftool", *options, path], capture_output=True, check=False)
    files = json.loads(result.stdout, parse_int=str, parse_float=str)
    return {values["System:FileName"]: values for values in files}


def listed(values, field):
    value = values.get(field, [])
    return value if isinstance(value, list) else [value]


def keywords(path):
    """The three main fields and the mark, as sets."""
    (values,) = exiftool_reads(path).values()
    return [set(listed(values, field)) for field in (*MAIN_FIELDS, "XMP-kintag:Unreviewed")]
