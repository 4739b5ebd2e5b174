"""record() and cache()."""

import contextlib
import ctypes
import functools
import json
import os
import secrets
import shutil
import tempfile
import time
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from opscope import _cells, _shim
from opscope._product import Error, call

PathLike = str | os.PathLike[str]
Record = dict[str, str | int | float | bool | None]


def _flat(entry: dict[str, Any]) -> Record:
    return {key: value for key, value in entry.items() if not isinstance(value, dict | list)}


def _remove_if_owner(folder: Path, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


class Recording:
    """What a block did. Printing it gives the report."""

    def __init__(self, trace: PathLike | None) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="opscope-"))
        weakref.finalize(self, _remove_if_owner, self._folder, os.getpid())
        self._is_over = False
        #: The trace's file. Unless it was named, it goes with this object.
        self.trace = Path(trace).absolute() if trace else self._folder / "trace.csv"

    def report(self, format: str = "text", *options: object) -> str:
        """The output of opscope-mine, in any of its formats and with any of its options."""
        if not self._is_over:
            raise Error("there is no report until the block has ended")
        sources = _cells.write_to(self._folder)
        mined = call("mine", ["--format", format, *sources, *options, self.trace], self._folder)
        if mined.returncode != 0:
            raise Error(mined.stderr.strip())
        return mined.stdout

    @functools.cached_property
    def findings(self) -> dict[str, Any]:
        """The JSON report."""
        findings: dict[str, Any] = json.loads(self.report("json"))
        return findings

    @property
    def sites(self) -> list[Record]:
        """One flat record for each site, as `pandas.DataFrame` takes them."""
        return [_flat(site) for site in self.findings["sites"]]

    @property
    def targets(self) -> list[Record]:
        """Likewise for each change, with its line and the name of the site that gains most."""
        sites = self.findings["sites"]
        return [
            _flat(target["edit"] | target)
            | {"site": next((sites[index]["site"] for index in target["sites"]), None)}
            for target in self.findings["targets"]
        ]

    def __str__(self) -> str:
        return self.report()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_markdown_(self) -> str:
        return self.report("markdown")


@contextlib.contextmanager
def record(
    trace: PathLike | None = None,
    *,
    detail: Literal["counts", "auto", "full"] | None = None,
    watch: bool = False,
    runner: str | None = None,
) -> Iterator[Recording]:
    """Records the BLAS and LAPACK calls of a block, its threads and the workers that it starts.

    `trace` names a file to keep. The others are OPSCOPE_DETAIL, OPSCOPE_WATCH and OPSCOPE_RUNNER.
    """
    if detail not in (None, "counts", "auto", "full"):
        raise ValueError(f"detail is counts, auto or full, not {detail!r}")
    recording = Recording(trace)
    chosen = {
        "DETAIL": detail,
        "WATCH": "1" if watch else None,
        "RUNNER": runner or _cells.runner(),
    }
    settings = {f"OPSCOPE_{name}": value for name, value in chosen.items() if value} | {
        "OPSCOPE_TRACE": str(recording.trace).replace("%", "%%"),
        "OPSCOPE_RUN": f"opscope-{time.time_ns():016x}-{secrets.token_hex(8)}@/",
    }
    try:
        with _shim.block(settings):
            # The shim picks another name under MPI, and where this one is taken.
            if not (written := _shim.library().opscope_trace_path()):
                raise Error(f"cannot write {recording.trace}")
            recording.trace = Path(os.fsdecode(written))
            yield recording
    finally:
        recording._is_over = True


class Cache:
    """What the cache did in a block, once that has ended. Printing it gives a sentence."""

    def __init__(self) -> None:
        self.served = 0
        self._sentence = "the block has not ended"

    def __repr__(self) -> str:
        return f"opscope: {self._sentence}"


def _cache_settings(folder: PathLike | None, options: dict[str, object]) -> _shim.Settings:
    """opscope-run checks the options, makes the folder, and knows each one's variable."""
    arguments = [f"--cache={os.fspath(folder)}"] if folder else []
    for name, value in options.items():
        if value is not None and value is not False:
            arguments.append(f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}"))
    tried = call("run", [*arguments, "--", "/bin/cat", "/proc/self/environ"])
    if tried.returncode != 0:
        raise Error(tried.stderr.splitlines()[0].removeprefix("opscope-run: "))
    pairs = (entry.partition("=") for entry in tried.stdout.split("\0"))
    return {name: value for name, _, value in pairs if name.startswith("OPSCOPE_")}


@contextlib.contextmanager
def cache(
    cache: PathLike | None = None,
    *,
    cache_size: int | str | None = None,
    folder_size: int | str | None = None,
    allow_rounding: bool = False,
    allow_equivalent: bool = False,
    verify: bool = False,
    serve_all: bool = False,
) -> Iterator[Cache]:
    """Runs a block as `opscope run` would. The keywords are that command's options.

    With `verify`, a served result that differs from the computed one raises Error at the end.
    """
    options: dict[str, object] = {
        "cache_size": cache_size,
        "folder_size": folder_size,
        "allow_rounding": allow_rounding,
        "allow_equivalent": allow_equivalent,
        "verify": verify,
        "serve_all": serve_all,
    }
    settings = dict(_cache_settings(cache, options))
    settings.pop("OPSCOPE_RUN", None)
    shim, summary = _shim.library(), Cache()
    # With the cache on, the shim records only into a trace that is named.
    if shim.opscope_is_recording() and not settings.get("OPSCOPE_TRACE"):
        settings["OPSCOPE_TRACE"] = "trace.csv"
    served, different = ctypes.c_uint64(), ctypes.c_uint64()
    with open(shim.opscope_share_totals(), "rb") as totals:
        settings["OPSCOPE_CACHE_TOTALS"] = f"/proc/{os.getpid()}/fd/{totals.fileno()}"
        with _shim.block(settings):
            try:
                yield summary
            finally:
                line = shim.opscope_read_totals(ctypes.byref(served), ctypes.byref(different))
                summary.served, summary._sentence = served.value, line.decode()
    if different.value:
        raise Error(summary._sentence)
