"""Loads the shim into this process, and changes its settings for a block."""

import contextlib
import ctypes
import functools
import os
import sys
from collections.abc import Iterator, Mapping

from opscope._product import SHIM, Error

Settings = Mapping[str, str | None]


@contextlib.contextmanager
def _environment(changes: Settings) -> Iterator[None]:
    def apply(values: Settings) -> None:
        for name, value in values.items():
            if value is None:
                os.environ.pop(name, None)
                os.unsetenv(name)  # the shim sets one that os.environ does not know of
            else:
                os.environ[name] = value

    read = ctypes.CDLL(None).getenv
    read.restype = ctypes.c_char_p
    earlier = {name: read(name.encode()) for name in changes}
    apply(changes)
    try:
        yield
    finally:
        apply({name: raw if raw is None else os.fsdecode(raw) for name, raw in earlier.items()})


@functools.cache
def _is_preloaded() -> bool:
    return hasattr(ctypes.CDLL(None), "opscope_label")


@functools.cache
def library() -> ctypes.CDLL:
    if _is_preloaded():
        shim = ctypes.CDLL(None)
    else:
        with _environment({"OPSCOPE_ASLEEP": "1"}):
            shim = ctypes.CDLL(str(SHIM), ctypes.RTLD_GLOBAL)
    if not hasattr(shim, "opscope_restart"):
        raise Error("an older opscope is preloaded: run without it")
    shim.opscope_read_totals.restype = shim.opscope_trace_path.restype = ctypes.c_char_p
    return shim


@functools.cache
def _preload_path() -> str:
    # LD_PRELOAD cannot quote these.
    if set(str(SHIM)) & set(" :"):
        return f"/proc/{os.getpid()}/fd/{os.open(SHIM, os.O_RDONLY)}"
    return str(SHIM)


def _end_standing_workers() -> None:
    """Workers keep the settings that they started with. These two kinds start anew on demand."""
    for name in "joblib.externals.loky.reusable_executor", "loky.reusable_executor":
        if executor := getattr(sys.modules.get(name), "_executor", None):
            executor.shutdown(wait=True)
    server = getattr(sys.modules.get("multiprocessing.forkserver"), "_forkserver", None)
    if server and not sys.modules["multiprocessing"].active_children():
        server._stop()


_depth = 0


@contextlib.contextmanager
def block(settings: Settings) -> Iterator[None]:
    """Applies settings to this process, and to those that it starts meanwhile."""
    global _depth
    shim = library()
    is_outermost = _depth == 0 and not _is_preloaded()
    changes = {**settings, "OPSCOPE_ASLEEP": None, "OPSCOPE_QUIET": "1"}
    if is_outermost:
        changes["LD_PRELOAD"] = f"{os.environ.get('LD_PRELOAD', '')}:{_preload_path()}".lstrip(":")
    _end_standing_workers()
    _depth += 1
    try:
        with _environment(changes):
            shim.opscope_restart("OPSCOPE_RUN" in settings)
            try:
                yield
            finally:
                _end_standing_workers()
    finally:
        _depth -= 1
        with _environment({"OPSCOPE_ASLEEP": "1"} if is_outermost else {}):
            shim.opscope_restart(False)
