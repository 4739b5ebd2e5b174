"""The linter that keeps includes to the layout."""

import sys
from pathlib import Path

import pytest

from harness import ROOT, run


def lint(files):
    for name, included in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f'#include "{included}"\n')
    return run([sys.executable, ROOT / "scripts/check-includes", "."], check=False)


def test_includes_that_keep_to_the_layout():
    files = {"shim/entry/a.c": "shim/host/b.h", "shim/host/b.c": "shim/host/b.h"}
    assert lint(files | {"miner/base/c.h": "core/trace/d.h"}).returncode == 0


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"shim/host/a.c": "shim/entry/b.h"}, "shim/host/a.c:1"),
        ({"miner/cli/a.c": "shim/host/b.h"}, "may not use"),
        ({"core/trace/a.c": "miner/base/b.h"}, "may not use"),
        ({"shim/a.c": "core/base/b.h"}, "not in the layout"),
        ({"core/base/a.c": "core/base/b.h", "core/base/b.h": "core/base/a.h"}, "circle"),
    ],
)
def test_faults(files, fault):
    result = lint(files)
    assert result.returncode == 1 and fault in result.stderr
