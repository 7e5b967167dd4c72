"""Progress and warnings, on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from kintag.progress import Progress

_SECONDS_BETWEEN_LINES = 15
# Tags and file names may hold characters that would steer the terminal, or that are no text.
_HARMLESS = dict.fromkeys(
    [*range(9), *range(11, 32), *range(127, 160), *range(0xD800, 0xE000)], "\ufffd"
)


def show(*lines: str) -> None:
    """Print results."""
    if lines:
        typer.echo("\n".join(lines).translate(_HARMLESS))


def aligned(rows: list[list[str]]) -> str:
    """Rows of cells as lines, in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def warn(message: str) -> None:
    """Tell the user something that is not a result."""
    typer.echo(message.translate(_HARMLESS), err=True)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A progress callback that draws a bar a stage, or writes a line now and then to a log."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    tasks: dict[str, bars.TaskID] = {}
    last_line = time.monotonic()

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last_line
        if stage not in tasks:
            tasks[stage] = display.add_task(stage)
        display.update(tasks[stage], completed=done, total=total, visible=done < total)
        if display.disable and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            warn(f"{stage}: {done:,} of {total:,}")
            last_line = time.monotonic()

    with display:
        yield report
