"""The commands and the shim, which lie inside this package and do all of the work."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

FOLDER = Path(__file__).absolute().parent
SHIM = FOLDER / "lib" / "libopscope_shim.so"


class Error(RuntimeError):
    """opscope could not do what was asked."""


def command(name: str) -> str:
    return str(FOLDER / "bin" / f"opscope-{name}")


def call(
    name: str, arguments: Iterable[object], folder: Path | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs a command outside any recording, and keeps what it prints."""
    return subprocess.run(
        [command(name), *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"OPSCOPE_ASLEEP": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


def main() -> NoReturn:
    """Becomes the command under whose name it was started."""
    # Python ignores these, and the program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    path = str(FOLDER / "bin" / Path(sys.argv[0]).name)
    os.execv(path, [path, *sys.argv[1:]])
