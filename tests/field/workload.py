"""What a row of the field set says, and where its packages go."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "opscope"

# The newest wheels need a newer Python than some distributions have.
WHEELS_PYTHON = "conda field/python python=3.13"


@dataclass(frozen=True)
class Workload:
    """Packages and commands, so that no outside file is copied. A list is words in a string."""

    name: str
    about: str
    # Shell commands to measure, in a fresh copy of the inputs. $RUNNERS holds scripts that run a
    # package's examples and print their values in full.
    command: str
    setup: str = ""  # shell commands that make the inputs, once
    results: str = "stdout"  # the files to compare
    ignore: str = ""  # a regular expression for what varies between plain runs
    threads: int = 1
    ci: bool = False
    suite: bool = False  # a test suite is compared, but not timed
    debian: str = ""
    unpacked: str = ""  # a Debian package that is not installed; $SHARE is its usr/share
    conda: str = ""
    pypi: str = ""


def folder_for(source: str, packages: str) -> str:
    """Within the cache. Rows with the same packages share it."""
    name = "".join(c if c.isalnum() or c in "+-." else "_" for c in packages)
    return f"field/{source}-{name}"


def needs(workloads: Sequence[Workload]) -> list[str]:
    """What scripts/field installs, in order: lines of a source, a folder and packages."""
    system = sorted({package for w in workloads for package in w.debian.split()})
    lines = [" ".join(["debian", "-", *system])]
    for workload in workloads:
        if workload.pypi:
            lines.append(WHEELS_PYTHON)
        for source in "unpacked", "conda", "pypi":
            if packages := getattr(workload, source):
                lines.append(f"{source} {folder_for(source, packages)} {packages}")
    return list(dict.fromkeys(lines))


def package_settings(workload: Workload) -> dict[str, str]:
    """The variables by which a row's commands find its packages."""
    sources = ("pypi", workload.pypi), ("conda", workload.conda)
    own = [CACHE / folder_for(source, packages) / "bin" for source, packages in sources if packages]
    settings = {"PATH": ":".join([*map(str, own), "/usr/bin", "/bin"])}
    if workload.unpacked:
        settings["SHARE"] = str(CACHE / folder_for("unpacked", workload.unpacked) / "usr/share")
    return settings
