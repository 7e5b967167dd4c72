"""One exiftool process that rewrites many images. It only ever sees copies of them."""

import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from kintag.errors import KintagError
from kintag.photos.writing.refusal import UnwritableFileError

# exiftool waits for ever at the end of its input. This relay tells it to stop, even after a kill.
_RELAY = """\
import os
while data := os.read(0, 65536):
    os.write(1, data)
os.write(1, b"\\n-stay_open\\nFalse\\n")
"""

Assignment = tuple[str, bytes]
"""A field and its new value. After a list's name, `+` adds the value and `-` removes it."""


def find_exiftool() -> str:
    """The path of the program."""
    program = shutil.which("exiftool")
    if not program:
        raise KintagError(
            "Changing the keywords inside photos needs exiftool. Install it with "
            "`apt install libimage-exiftool-perl`, `brew install exiftool`, or from exiftool.org."
        )
    return program


class Exiftool:
    """Starts when it is first needed, and works in the folder `scratch`, which `close` removes."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._processes: list[subprocess.Popen[bytes]] = []

    def rewrite(self, image: bytes, suffix: str, assignments: Sequence[Assignment]) -> bytes:
        """`image`, whose format has this `suffix`, with the `assignments` made."""
        if not self._processes:
            self._start()
        copy = self._scratch / f"image{suffix}"
        try:
            copy.write_bytes(image)
            # With one character set on both sides, the bytes of IPTC values pass unchanged.
            arguments = ["-charset", "iptc=UTF8", "-overwrite_original"]
            for number, (field, value) in enumerate(assignments):
                # In a file of its own, no value can be taken for an option or an expression.
                (self._scratch / f"value{number}").write_bytes(value)
                arguments.append(f"-{field}<=value{number}" if value else f"-{field}=")
            said = self._execute([*arguments, copy.name])
            if "1 image files updated" not in said:
                error = re.search(r"^Error: (?:\[minor] )?(.*?)(?: - image\.\w+)?\s*$", said, re.M)
                cause = error[1] if error else " ".join(said.split())
                raise UnwritableFileError(f"exiftool says: {cause}")
            return copy.read_bytes()
        finally:
            copy.unlink(missing_ok=True)

    def close(self) -> None:
        """End the process."""
        processes, self._processes = self._processes, []
        for process in processes:
            with suppress(OSError), process:
                pass
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _start(self) -> None:
        # An empty -config keeps the user's own settings from changing what is written.
        command = [find_exiftool(), "-config", "", "-stay_open", "True", "-@", "-"]
        self.close()
        self._scratch.mkdir()
        pipe = subprocess.PIPE
        relay = subprocess.Popen(
            [sys.executable, "-IS", "-c", _RELAY],
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
        )
        tool = subprocess.Popen(
            command, stdin=relay.stdout, stdout=pipe, stderr=subprocess.STDOUT, cwd=self._scratch
        )
        self._processes = [relay, tool]

    def _execute(self, arguments: Sequence[str]) -> str:
        relay, tool = self._processes
        assert relay.stdin and tool.stdout
        said: list[bytes] = []
        with suppress(BrokenPipeError):
            relay.stdin.write("\n".join([*arguments, "-execute\n"]).encode())
            relay.stdin.flush()
            for line in tool.stdout:
                if line.strip() == b"{ready}":
                    return b"".join(said).decode(errors="replace")
                said.append(line)
        self.close()
        raise UnwritableFileError("exiftool stopped unexpectedly")
