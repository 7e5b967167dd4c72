"""`kintag aspects`: have workers group each photo's tags, and merge their groupings."""

import json
import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer

from kintag.cli.options import Json
from kintag.cli.terminal import aligned, progress_bars, show, warn

if TYPE_CHECKING:
    from kintag.fairness.aspects.results import Merged
    from kintag.fairness.aspects.study import Study

app = typer.Typer(help="Group each photo's tags into aspects.", no_args_is_help=True)

_Collection = Annotated[
    Path, typer.Argument(help="A table or a folder of photos. Its test photos are grouped.")
]
_Study = Annotated[
    Path | None,
    typer.Option(
        "--study",
        metavar="FILE",
        dir_okay=False,
        help="The study's file; photos.study for photos.jsonl if not given.",
    ),
]
_SOURCES = {
    "crowd": "Aspects by the crowd",
    "simulated": "Aspects by simulated workers",
    "automatic": "Automatic aspects",
}
_LINES = {
    "summary": {
        "photos": ("photos", ",d"),
        "tags_a_photo": ("tags a photo", ".1f"),
        "aspects_a_photo": ("aspects a photo", ".2f"),
        "tags_an_aspect": ("tags an aspect", ".2f"),
        "redundancy": ("redundant tags", ".0%"),
    },
    "agreement": {
        "pairs": ("on pairs of tags", ".1%"),
        "kappa": ("Fleiss' kappa", ".2f"),
        "unanimous": ("photos grouped alike by all", ".0%"),
    },
    "workers": {
        "joined": ("joined", ",d"),
        "failed_honeypot": ("failed a honeypot", ",d"),
        "not_fluent": ("not fluent", ",d"),
        "accepted": ("with accepted work", ",d"),
        "tasks": ("accepted tasks", ",d"),
        "minutes_a_task": ("minutes a task", ".1f"),
        "first_language": ("English as first language", ".0%"),
        "female": ("female", ".0%"),
        "male": ("male", ".0%"),
        "mean_age": ("mean age", ".0f"),
        "college_or_higher": ("college or higher", ".0%"),
    },
}


def _site(url: str | None) -> str | None:
    if url and not re.fullmatch(r"https?://[\w.-]+(:\d+)?/?", url):
        raise typer.BadParameter("Give an address with no path, such as https://tags.example.org.")
    return url and url.rstrip("/")


@app.command()
def serve(
    collection: _Collection,
    file: _Study = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8420,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets your network in.")
    ] = "127.0.0.1",
    url: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", callback=_site, help="The address of your HTTPS proxy."),
    ] = None,
    simulate: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=200,
            help="Rehearse: N simulated workers at a time complete the study. Needs --study.",
        ),
    ] = None,
) -> None:
    """Serve the page on which workers group tags, and the organiser's page.

    A study that was stopped goes on where it was.

    \b
    kintag aspects serve ptr
    kintag aspects serve ptr --url https://tags.example.org
    kintag aspects serve ptr --study rehearsal.study --simulate 50
    """
    from kintag.fairness.aspects.simulation import rehearse
    from kintag.fairness.aspects.study import Study, default_study
    from kintag.library.sources import open_collection
    from kintag.web.aspects.app import ORGANISER_PAGE, study_app
    from kintag.web.guard import Token
    from kintag.web.serve import LOOPBACK, address, bind, run, running

    if simulate and not file:
        raise typer.BadParameter(
            "Name a file for the rehearsal with --study.", param_hint="--simulate"
        )
    with progress_bars() as progress:
        path = file or default_study(collection)
        study = Study.of(open_collection(collection, progress), path, simulated=bool(simulate))
    token = Token()
    site = study_app(study, token, host, [urlsplit(url).hostname or ""] if url else [])
    with closing(study):
        if simulate:
            with running(site) as local, progress_bars() as progress:
                rehearse(study, local, simulate, progress)
            _tell_state(study)
            return
        listener = bind(port, host)
        url = url or address(listener)
        show(f"Workers:   {url}/", f"Organiser: {token.link(url + ORGANISER_PAGE)}")
        _tell_state(study)
        if host != LOOPBACK and not url.startswith("https:"):
            warn("Without HTTPS, others on the network can read what is sent, the links included.")
        warn("Keep the organiser's link to yourself. Ctrl+C stops the server.")
        run(site, listener)


def _tell_state(study: "Study") -> None:
    from kintag.fairness.aspects.overview import overview

    state = overview(study)
    kind, done = "simulated study" if study.simulated else "study", state.photos[-1]
    warn(f"The {kind} {study.path} has finished {done:,} of {sum(state.photos):,} photos.")
    if study.changed:
        warn(
            f"Photos added, removed or retagged since the study began: {study.changed:,}. "
            "It keeps the photos and tags that it began with."
        )
    for advice in state.advice:
        warn(advice)


@app.command()
def merge(
    collection: _Collection,
    file: _Study = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Write the aspects, as JSON Lines."),
    ] = None,
    automatic: Annotated[
        bool, typer.Option("--automatic", help="Group the tags by rule, even if there is a study.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Merge the workers' groupings into aspects, and report on them.

    If the collection has no study, automatic aspects stand in.

    \b
    kintag aspects merge ptr --out aspects.jsonl
    kintag aspects merge ptr --study rehearsal.study --json
    kintag aspects merge photos.csv --automatic --out aspects.jsonl
    """
    from kintag.evaluate.recommendation.aspects import write_aspects
    from kintag.fairness.aspects.results import merge_study, stand_in
    from kintag.fairness.aspects.study import default_study
    from kintag.library.sources import open_collection

    path = file or default_study(collection)
    if automatic and file:
        raise typer.BadParameter("Automatic aspects use no study.", param_hint="--study")
    if out and (out.suffix.lower() != ".jsonl" or default_study(out) == default_study(collection)):
        raise typer.BadParameter(
            "Name a .jsonl file other than the collection.", param_hint="--out"
        )
    if file or (path.exists() and not automatic):
        merged = merge_study(path)
    else:
        with progress_bars() as progress:
            merged = stand_in(open_collection(collection, progress))
        if not automatic:
            warn(f"There is no study {path}, so automatic aspects stand in.")
    if merged.unfinished:
        warn(f"Photos left out, since they lack three valid groupings: {merged.unfinished:,}.")
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_aspects(out, merged.aspects)
        warn(f"Wrote {out}")
    show(json.dumps(merged.as_json()) if as_json else _report(merged))


def _report(merged: "Merged") -> str:
    from kintag.fairness.aspects.merging import PAPER
    from kintag.fairness.aspects.statistics import PAPER_WORKERS

    whose = "simulated " if merged.source == "simulated" else ""
    parts = {
        "summary": (_SOURCES[merged.source], merged.summary, PAPER),
        "agreement": (f"Agreement of the {whose}workers", merged.agreement, None),
        "workers": (f"{whose}workers".capitalize(), merged.workers, PAPER_WORKERS),
    }
    rows = []
    for part, (title, ours, paper) in parts.items():
        if ours is not None:
            rows.append([title, "here", "paper" if paper else ""])
            for name, (label, style) in _LINES[part].items():
                values = (getattr(figures, name, None) for figures in (ours, paper))
                cells = ["" if value is None else format(value, style) for value in values]
                if cells[0]:
                    rows.append([f"  {label}", *cells])
            rows.append(["", "", ""])
    return aligned(rows[:-1])
