"""The libraries that only some commands need."""

from importlib.util import find_spec

from kintag.errors import KintagError


def require(extra: str, purpose: str, *modules: str) -> None:
    """Name the `extra` to install if any of `modules` is missing."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise KintagError(
            f"{purpose} needs {' and '.join(missing)}. "
            f"In your clone of Kintag, run: pip install '.[{extra}]'"
        )
