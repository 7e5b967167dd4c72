"""The results as one HTML page that needs no other file."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from kintag.reproduce.pictures import chart_address, photo_address
from kintag.reproduce.tagprop import figures, paper
from kintag.reproduce.tagprop.results import Results


def report(results: Results) -> str:
    """The page. It reads the photos of Figures 1 and 5."""
    environment = Environment(
        loader=PackageLoader("kintag.reproduce.tagprop", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": _percent, "thumbnail": photo_address}
    charts = {
        2: figures.neighbourhood_sizes(results["figure2"]),
        3: figures.distance_weights(results["figure3"]),
        4: figures.rank_weights(results["figure4"]),
    }
    return environment.get_template("report.html").render(
        results,
        charts={number: chart_address(chart) for number, chart in charts.items()},
        paper=paper,
    )


def _percent(value: float | None) -> str:
    return "–" if value is None else f"{100 * value:.1f}"
