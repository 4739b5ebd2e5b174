"""IPython's cells, which have no files, as sources that the miner can name and read."""

import linecache
import os
import sys
from pathlib import Path
from typing import Any


def _shell() -> Any:
    return (ipython := sys.modules.get("IPython")) and ipython.get_ipython()


def runner() -> str | None:
    return "/IPython/core/interactiveshell.py" if _shell() else None


def write_to(folder: Path) -> list[str]:
    """Returns the options for an opscope-mine that runs in that folder."""
    options = []
    for compiled in list(linecache.cache) if (shell := _shell()) else []:
        if known := shell.compile.format_code_name(compiled):
            name = known[1]
            (folder / name).write_text("".join(linecache.getlines(compiled)), "utf-8", "replace")
            os.utime(folder / name, (1, 1))  # the miner reads no source that is newer than the run
            options.append(f"--source={compiled}={name}")
    return options
