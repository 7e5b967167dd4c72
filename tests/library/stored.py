"""Indexes as earlier versions left them. Their dumps repeat the schema, and must never change."""

import sqlite3
from contextlib import closing


def execute(index, script):
    with closing(sqlite3.connect(index)) as db:
        db.executescript(script)


def restore(dump, home, root):
    """Make the SQL file `dump` the index of the photos in `root`, and give its path."""
    store = home / "libraries" / "stored"
    store.mkdir(parents=True)
    (store / "root").write_text(str(root))
    execute(store / "index.sqlite", dump.read_text("utf-8"))
    return store / "index.sqlite"
