"""Running programs under opscope-record and opscope-run."""

import os
import shutil
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

import pytest

from harness import SANITIZE, SANITIZER_RUNTIME, program, run, tool

LAUNCHERS = ["opscope-record", "opscope-run"]

# A sanitized shim needs its runtime loaded, which a launcher keeps as any other preload.
RUNTIME = {"LD_PRELOAD": SANITIZER_RUNTIME, "ASAN_OPTIONS": "detect_leaks=0"} if SANITIZE else {}

NOBODY = 65534


def launch(
    *command: object,
    launcher: str = "opscope-record",
    trace: str = "trace.csv",
    env: dict[str, object] | None = None,
    **options: object,
) -> CompletedProcess[str]:
    words = [tool(launcher), "-o", trace, "--", *command]
    return run(words, env=RUNTIME | (env or {}), check=False, **options)


def need_sampling() -> None:
    """Skips the test where the system refuses perf_event_open."""
    launch(program("host_processes"), "repeat", 1, trace="probe.csv")
    is_refused = "refused=" in Path("probe.csv").read_text()
    Path("probe.csv").unlink()
    if is_refused:
        pytest.skip("the system refuses sampling")


def as_nobody(command: list[str], folder_mode: int) -> CompletedProcess[str]:
    """Runs in a copy of this folder that has the mode, and brings the files back.

    Root may write anywhere, and other users cannot reach pytest's folders.
    """
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(".", folder, dirs_exist_ok=True)
        os.chmod(folder, folder_mode)
        result = run(command, env=RUNTIME, check=False, cwd=folder, **user)
        os.chmod(folder, 0o700)
        for path in Path().glob("*.csv*"):
            path.unlink()
        for path in Path(folder).glob("*.csv*"):
            shutil.copy2(path, ".")
    return result
