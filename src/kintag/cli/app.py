"""The `kintag` command.

Command modules import the library inside their functions, so that `--help` starts at once.
"""

import gc
import sys

import typer

from kintag.cli import (
    aspects,
    audit,
    build,
    crawl,
    evaluate,
    evaluate_recommendation,
    explain,
    reproduce,
    review,
    search,
    suggest,
    tag,
    write,
)
from kintag.cli.terminal import warn
from kintag.errors import KintagError

app = typer.Typer(
    help="Learn your own tags from the photos you have tagged, and tag the rest.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(tag.tag)
app.command("list")(tag.list_photos)
app.command()(write.write)
app.command()(write.undo)
app.command()(search.search)
app.command()(suggest.suggest)
app.command()(explain.explain)
app.command()(review.review)
app.command()(audit.audit)
app.command()(crawl.crawl)
evaluate.app.command()(evaluate_recommendation.recommendation)
app.add_typer(evaluate.app, name="evaluate")
app.add_typer(build.app, name="build")
app.add_typer(aspects.app, name="aspects")
app.add_typer(reproduce.app, name="reproduce")


def main() -> None:
    """Run a command, and turn a failure into one line and exit status 1."""
    # Commands make many small objects and few cycles, so frequent collections only cost time.
    gc.set_threshold(100_000)
    try:
        app()
    except (KintagError, OSError) as error:
        warn(f"kintag: {error}")
        sys.exit(1)
