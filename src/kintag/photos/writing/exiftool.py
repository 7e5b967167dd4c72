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
_ESCAPES = {b"\\": b"\\\\", b"\n": b"\\n", b"\r": b"\\r"}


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

    def rewrite(self, image: bytes, suffix: str, packet: bytes, values: Sequence[bytes]) -> bytes:
        """`image` with `packet` as its XMP, and with assignments such as `-XPKeywords=a;b`."""
        if not self._processes:
            self._start()
        source, result = self._scratch / f"before{suffix}", self._scratch / f"after{suffix}"
        try:
            source.write_bytes(image)
            (self._scratch / "packet.xmp").write_bytes(packet)
            # With one character set on both sides, the bytes of IPTC values pass unchanged.
            options = [b"-charset", b"iptc=UTF8", b"-XMP<=packet.xmp", *values]
            said = self._execute([*options, b"-o", result.name.encode(), source.name.encode()])
            error = re.search(r"^Error: (?:\[minor] )?(.*?)(?: - before\.\w+)?\s*$", said, re.M)
            if error or not result.exists():
                raise UnwritableFileError(f"exiftool says: {error[1] if error else said.strip()}")
            return result.read_bytes()
        finally:
            source.unlink(missing_ok=True)
            result.unlink(missing_ok=True)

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

    def _execute(self, arguments: Sequence[bytes]) -> str:
        relay, tool = self._processes
        assert relay.stdin and tool.stdout
        said = []
        with suppress(BrokenPipeError):
            relay.stdin.write(b"".join(map(_line, [*arguments, b"-execute"])))
            relay.stdin.flush()
            for line in tool.stdout:
                if line.strip() == b"{ready}":
                    return b"".join(said).decode(errors="replace")
                said.append(line)
        self.close()
        raise UnwritableFileError("exiftool stopped unexpectedly")


def _line(argument: bytes) -> bytes:
    """An argument as a line of an argument file."""
    if b"\n" in argument or b"\r" in argument:
        argument = b"#[CSTR]" + re.sub(rb"[\\\n\r]", lambda match: _ESCAPES[match[0]], argument)
    return argument + b"\n"
