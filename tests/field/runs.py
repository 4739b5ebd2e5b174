"""One run of a workload, in a fresh copy of its inputs, and the results that it leaves."""

import contextlib
import itertools
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from workload import Workload, package_settings

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "bench"))

import turns  # noqa: E402

BUILD = Path(os.environ.get("OPSCOPE_TEST_BUILD", HERE.parent.parent / "build-release")).resolve()
SHELL = ["/bin/bash", "-e", "-o", "pipefail", "-c"]
TIMEOUT_SECONDS = 1800
TIMED_OUT = 124

# The caller's own would change what is measured, or how the traces are named.
_NOT_INHERITED = ("OPSCOPE_", "OMPI_", "PMI_", "PMIX_", "SLURM_", "PYTHON")


class Failure(Exception):
    """Its text is the workload's outcome."""


def tool(name: str) -> Path:
    return BUILD / "bin" / name


def environment(workload: Workload) -> dict[str, str]:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)}
    threads = {f"{pool}_NUM_THREADS": str(workload.threads) for pool in ("OPENBLAS", "MKL", "OMP")}
    fixed = {
        "RUNNERS": str(HERE / "runners"),
        "LC_ALL": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "agg",
        # One MPI rank needs neither a daemon nor a network.
        "OMPI_MCA_ess_singleton_isolated": "1",
        "OMPI_MCA_btl": "self",
        "OMPI_MCA_pml": "ob1",
    }
    return inherited | threads | fixed | package_settings(workload)


def last_words(text: str) -> str:
    lines = text.strip().splitlines()
    return f": {lines[-1].strip()[:200]}" if lines else ""


def describe_status(status: int) -> str:
    if status == TIMED_OUT:
        return f"took over {TIMEOUT_SECONDS} s"
    # A shell reports its child's signal as 128 and its number.
    if (number := -status if status < 0 else status - 128) in set(signal.Signals):
        return f"died of {signal.Signals(number).name}"
    return f"exited with {status}"


def set_up(workload: Workload, folder: Path) -> None:
    """Makes the inputs that every run starts from."""
    (folder / "inputs").mkdir(parents=True)
    done = subprocess.run(
        [*SHELL, workload.setup],
        cwd=folder / "inputs",
        env=environment(workload),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise Failure(f"its set-up {describe_status(done.returncode)}{last_words(done.stderr)}")


class Run:
    """Leaves its files in folder/name. launcher is the command, if any, that starts it."""

    def __init__(
        self, workload: Workload, folder: Path, name: str, launcher: Sequence[str | Path] = ()
    ) -> None:
        self.workload, self.name, self.folder = workload, name, folder / name
        shutil.copytree(folder / "inputs", self.folder, symlinks=True)
        limit = ["timeout", "--foreground", "--kill-after=10", TIMEOUT_SECONDS]
        self.command = [str(word) for word in (*limit, *launcher, *SHELL, workload.command)]

    def script(self, place: Path) -> str:
        """Runs it in place, a path of the same length for each run, as that can move the heap."""
        return (
            f"cd {shlex.quote(str(place))} && "
            f"{shlex.join(self.command)} </dev/null >stdout 2>stderr; echo $? >status"
        )

    @contextlib.contextmanager
    def moved_to(self, name: str) -> Iterator[list[str]]:
        self.place = self.folder.rename(self.folder.with_name(name))
        try:
            yield [*SHELL[:1], "-c", self.script(self.place)]
        finally:
            self.place.rename(self.folder)

    def alone(self) -> "Run":
        with self.moved_to("run0") as command:
            began = time.perf_counter()
            process = subprocess.Popen(
                command, env=environment(self.workload), start_new_session=True
            )
            try:
                process.wait()
                self.seconds = time.perf_counter() - began
            finally:
                # It may have left children, or we may have been interrupted.
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        return self.collect()

    def collect(self) -> "Run":
        self.errors = (self.folder / "stderr").read_text(errors="replace")
        if status := int((self.folder / "status").read_text()):
            raise Failure(f"the {self.name} run {describe_status(status)}{last_words(self.errors)}")
        self.results: dict[str, bytes] = {}
        for pattern in self.workload.results.split():
            found = {path: self.read_result(path) for path in sorted(self.folder.glob(pattern))}
            if not found or not all(map(bytes.strip, found.values())):
                raise Failure(f"the {self.name} run left no result in {pattern}")
            self.results |= {str(path.relative_to(self.folder)): found[path] for path in found}
        return self

    def read_result(self, path: Path) -> bytes:
        content = path.read_bytes().replace(bytes(self.place), b".")
        if self.workload.ignore:
            content = re.sub(self.workload.ignore.encode(), b"", content, flags=re.MULTILINE)
        return content

    def difference(self, other: "Run") -> str | None:
        """Where its results first differ from the other's, or None."""
        if names := self.results.keys() ^ other.results.keys():
            return f"only one run wrote {min(names)}"
        for name, content in self.results.items():
            if content != other.results[name]:
                pairs = itertools.zip_longest(
                    content.split(b"\n"), other.results[name].split(b"\n")
                )
                ours, theirs = next(pair for pair in pairs if pair[0] != pair[1])
                return f"{name} has {excerpt(ours)} for {excerpt(theirs)}"
        return None


def excerpt(line: bytes | None) -> str:
    return "nothing" if line is None else repr(b" ".join(line.split())[:120])[1:]


def in_turns(first: Run, second: Run) -> None:
    """Runs the two side by side, in turns of a few milliseconds, as scripts/bench does."""
    workload = first.workload
    with first.moved_to("run0") as one, second.moved_to("run1") as other:
        # The race deletes traces in the current folder.
        previous = Path.cwd()
        os.chdir(first.place.parent)
        try:
            first.seconds, second.seconds = turns.race(
                *(turns.Run(c, environment(workload), workload.threads) for c in (one, other))
            )
        finally:
            os.chdir(previous)
    first.collect()
    second.collect()
