"""Fitted models on disk: plain arrays and one JSON description in a NumPy archive."""

import json
from dataclasses import is_dataclass
from importlib import import_module
from os import PathLike
from pathlib import Path
from tokenize import TokenError
from typing import TYPE_CHECKING, Any, TypeVar, overload
from zipfile import BadZipFile

import numpy as np
from scipy import sparse

from kintag.drafts import drafting
from kintag.errors import KintagError
from kintag.tags.vocabulary import Vocabulary

if TYPE_CHECKING:
    from kintag.annotate.annotator import Annotator

FORMAT = 1
T = TypeVar("T")


def save(model: object, path: str | PathLike[str]) -> None:
    """Write an estimator of Kintag's, with its settings and all that it has learned.

    Its attributes may be numbers, text, arrays, sparse arrays, vocabularies, Kintag's estimators
    and dataclasses, and lists, tuples and dictionaries of those.
    """
    arrays: dict[str, Any] = {}
    description = json.dumps({"format": FORMAT, "model": _describe(model, arrays)})
    try:
        with drafting(Path(path)) as draft, draft.open("wb") as file:
            np.savez(file, description=np.frombuffer(description.encode(), np.uint8), **arrays)
    except OSError as error:
        raise KintagError(f"Cannot write {path}: {error.strerror}.") from error


@overload
def load(path: str | PathLike[str]) -> "Annotator": ...
@overload
def load(path: str | PathLike[str], kind: type[T]) -> T: ...
def load(path: str | PathLike[str], kind: type[Any] | None = None) -> Any:
    """Read what `save` wrote: a `kind`, or else an annotator. Nothing in it is run as code."""
    if kind is None:
        # Importing scikit-learn takes longer than loading a recommender and asking it.
        from kintag.annotate.annotator import Annotator

        kind = Annotator
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            description = json.loads(arrays["description"].tobytes())
            if description["format"] != FORMAT:
                raise KintagError(
                    f"{path} has format {description['format']}, and this Kintag reads {FORMAT}. "
                    "Fit the model again, or use the version that saved it."
                )
            model = _build(description["model"], arrays)
    except OSError as error:
        raise KintagError(f"Cannot read {path}: {error.strerror}.") from error
    except _DAMAGE as error:
        raise KintagError(f"{path} is damaged, or is not a model that Kintag saved.") from error
    if not isinstance(model, kind):
        raise KintagError(f"{path} holds a {type(model).__name__}, not a {kind.__name__}.")
    return model


# What the archive's, the arrays' and the description's readers raise.
_DAMAGE = (
    BadZipFile,
    EOFError,
    RuntimeError,
    SyntaxError,
    TokenError,
    AttributeError,
    ImportError,
    KeyError,
    TypeError,
    ValueError,
)


def _describe(value: Any, arrays: dict[str, Any]) -> Any:
    """`value` as JSON, in which a list is a kind and its parts. Its arrays go into `arrays`."""

    def parts(kind: str, *values: Any) -> list[Any]:
        return [kind, *(_describe(part, arrays) for part in values)]

    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        name = str(len(arrays))
        arrays[name] = value
        return ["array", name]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if sparse.issparse(value):
        rows = sparse.csr_array(value)
        return parts("sparse", (rows.data, rows.indices, rows.indptr), rows.shape)
    if type(value) in (list, tuple):
        return parts(type(value).__name__, *value)
    if type(value) is dict:
        return parts("dict", *value.items())
    if _storable(type(value)):
        return parts("object", type(value).__module__, type(value).__name__, vars(value))
    raise KintagError(f"A {type(value).__name__} cannot be saved in a model.")


def _build(description: Any, arrays: Any) -> Any:
    if not isinstance(description, list):
        return description
    match [_build(part, arrays) for part in description]:
        case ["array", name]:
            return arrays[name][()]
        case ["sparse", parts, shape]:
            rows = sparse.csr_array(parts, shape)
            rows.check_format()
            return rows
        case ["list", *items]:
            return items
        case ["tuple", *items]:
            return tuple(items)
        case ["dict", *items]:
            return dict(items)
        case ["object", module, name, attributes] if module.startswith("kintag."):
            kind = getattr(import_module(module), name)
            if _storable(kind):
                built = object.__new__(kind)
                vars(built).update(attributes)
                return built
    raise ValueError(description[:1])


def _storable(kind: type) -> bool:
    plain = is_dataclass(kind) or issubclass(kind, Vocabulary) or hasattr(kind, "get_params")
    return plain and kind.__module__.startswith("kintag.")
