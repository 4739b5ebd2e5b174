"""Where a test's baseline lies.

pytest's own names for tests will not do: they start at its root directory, which moves with any
existing path on the command line, even the folder of baselines.
"""

import hashlib
import os
import re
from pathlib import Path

PROJECT_FILES = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py")


def _file_name(test: str) -> str:
    digest = hashlib.sha256(test.encode(errors="replace")).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_.]+', '-', test)[-120:].strip('-.')}-{digest}.csv"


def _project_of(source: Path, start: Path) -> Path:
    shared = Path(os.path.commonpath([source.parent, start]))
    for folder in shared, *shared.parents:
        if any((folder / name).is_file() for name in PROJECT_FILES):
            return folder
    return shared


def baseline_of(node_id: str, source: Path, start: Path, baselines: Path) -> Path:
    """The test's file among the baselines, or the one to make. pytest was run in `start`."""
    given, separator, test = node_id.partition("::")
    project = _project_of(source, start)

    def file_for(path: str) -> Path:
        return baselines / _file_name(path + separator + test)

    # It may have been saved from any folder above. The longest name is the least ambiguous.
    paths = [source.relative_to(folder).as_posix() for folder in reversed(source.parents)]
    for path in *paths, given:
        is_another_tests = project / path != source and (project / path).is_file()
        if not is_another_tests and file_for(path).exists():
            return file_for(path)
    return file_for(source.relative_to(project).as_posix())
