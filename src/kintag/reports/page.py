"""A package's `report.html`, filled in."""

from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from kintag.reports.pictures import chart_address, photo_address


def render(package: str, values: Mapping[str, Any], **filters: Callable[..., Any]) -> str:
    """The page, with all text escaped. It may include `style.css`, and use `filters` too."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(name, ".") for name in (package, "kintag.reports")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": _percent, "thumbnail": photo_address, "chart": chart_address}
    environment.filters |= filters
    return environment.get_template("report.html").render(values)


def _percent(value: float | None) -> str:
    return "–" if value is None else f"{100 * value:.1f}"
