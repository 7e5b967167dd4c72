"""The published model's files: downloaded once, or in a folder that the user names."""

import io
import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import xxhash

from kintag.errors import KintagError
from kintag.progress import Progress

REPOSITORY = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
FILES = CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.model", "model.safetensors"

# A SigLIP configuration lists only what differs from the base model.
_BASE = {"hidden_size": 768, "num_hidden_layers": 12, "num_attention_heads": 12}
_REMEDY = (
    f"get {', '.join(FILES)} from https://huggingface.co/{REPOSITORY}, "
    "put them in a folder and set KINTAG_MODEL to it"
)


class Checkpoint:
    """SigLIP 2 at its pinned revision, or the copy in the folder `KINTAG_MODEL`."""

    def __init__(self) -> None:
        folder = os.environ.get("KINTAG_MODEL")
        self._folder = Path(folder).expanduser() if folder else None
        if self._folder:
            missing = [name for name in FILES if not (self._folder / name).is_file()]
            if missing:
                raise KintagError(f"KINTAG_MODEL ({folder}) has no {missing[0]}: {_REMEDY}.")

    @cached_property
    def name(self) -> str:
        """Tells this model's cached results from any other's."""
        if not self._folder:
            return f"siglip2-{REVISION[:8]}"
        with (self._folder / WEIGHTS).open("rb") as weights:
            return f"local-{xxhash.xxh3_64_hexdigest(weights.read(1 << 22))}"

    def setting(self, tower: str, name: str) -> int:
        """A size of the `vision` or the `text` tower."""
        if not self._folder:
            return _BASE[name]
        try:
            config = json.loads((self._folder / CONFIG).read_bytes())
            return int(config[f"{tower}_config"].get(name, _BASE[name]))
        except (ValueError, KeyError) as error:
            raise KintagError(f"{self._folder / CONFIG} is not SigLIP's: {_REMEDY}.") from error

    def file(self, name: str, progress: Progress) -> Path:
        """Where one of `FILES` is. The first call downloads all, so later ones work offline."""
        if self._folder:
            return self._folder / name
        return {each: _fetch(each, progress) for each in FILES}[name]


def _fetch(name: str, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tqdm import tqdm

    cached = try_to_load_from_cache(REPOSITORY, name, revision=REVISION)
    if isinstance(cached, str):
        return Path(cached)

    class Relay(tqdm):  # type: ignore[misc]
        def __init__(self, **settings: Any) -> None:
            super().__init__(
                total=settings.get("total"), initial=settings.get("initial", 0), file=io.StringIO()
            )

        def display(self, *_: Any, **__: Any) -> None:
            progress(f"Downloading {name} (MB)", int(self.n) >> 20, int(self.total or 0) >> 20)

    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION, tqdm_class=Relay))
    except Exception as error:  # The hub lets its HTTP client's own errors through.
        cause = str(error).strip().partition("\n")[0].partition(". ")[0]
        raise KintagError(
            f"Could not download the model, which is needed once (1.5 GB): {cause}.\n"
            f"Connect to the internet and run this again, or {_REMEDY}."
        ) from error
