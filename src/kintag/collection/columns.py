"""Column names, however a table spells them."""

import re
from collections.abc import Iterable

ID = ("id", "photo id", "image id")
PATH = ("path", "file path", "image path", "source file", "file", "file name", "image", "photo")


def column_key(name: str) -> str:
    """What all spellings of a name share: `Photo ID`, `photo_id` and `photoId` are one."""
    return re.sub(r"[\s_-]", "", name).casefold()


def find_column(columns: Iterable[str], *names: str) -> str | None:
    """The column with the first of `names` that any column has; an exact spelling wins."""
    keys = {column: column_key(column) for column in columns}
    for name in names:
        wanted = column_key(name)
        if alike := [column for column, key in keys.items() if key == wanted]:
            return name if name in alike else alike[0]
    return None
