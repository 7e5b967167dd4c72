"""The results as one HTML page that needs no other file."""

from kintag.reports.page import render
from kintag.reproduce.tagprop import figures, paper
from kintag.reproduce.tagprop.results import Results


def report(results: Results) -> str:
    """The page. It reads the photos of Figures 1 and 5."""
    charts = {
        2: figures.neighbourhood_sizes(results["figure2"]),
        3: figures.distance_weights(results["figure3"]),
        4: figures.rank_weights(results["figure4"]),
    }
    return render("kintag.reproduce.tagprop", {**results, "charts": charts, "paper": paper})
