"""Runs Python code that imports the package, from the build folder and with no preload."""

import textwrap
from pathlib import Path

from harness import BUILD, SANITIZER_RUNTIME, need_python, run

PACKAGE = {
    "PYTHONPATH": BUILD / "python",
    "LD_PRELOAD": SANITIZER_RUNTIME or None,
    "ASAN_OPTIONS": "detect_leaks=0",
}

PRELUDE = """\
import os
import numpy as np
import opscope
weights = np.random.default_rng(0).random((60, 60))
def square(times):
    for _ in range(times):
        weights @ weights
"""


def write(name, code, prelude=PRELUDE):
    Path(name).write_text(prelude + textwrap.dedent(code))
    return name


def python(code, *, env=None, interpreter=None, **options):
    """The code checks itself, with assert."""
    command = [interpreter or need_python("numpy"), write("job.py", code)]
    return run(command, env=PACKAGE | (env or {}), **options)
