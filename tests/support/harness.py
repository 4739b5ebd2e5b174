"""Runs programs with and without the shim, and mines what they record.

Every test starts in an empty folder of its own, so the default trace is ./trace.csv:

    report = profile([program("repeats"), 20], env={"OPSCOPE_DETAIL": "full"})
    assert report["sites"][0]["repeats"] == 16

CTest names the build folder in OPSCOPE_TEST_BUILD; by hand it defaults to build/.
"""

import contextlib
import csv
import functools
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OPSCOPE_TEST_BUILD", ROOT / "build")).resolve()
SHIM = BUILD / "lib" / "libopscope_shim.so"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "opscope"
SYSTEM_PYTHON = Path("/usr/bin/python3")

_CONFIG = json.loads((BUILD / "tests" / "config.json").read_text())
VERSION = _CONFIG["version"]
SANITIZE = _CONFIG["sanitize"]
SANITIZER_RUNTIME = _CONFIG["sanitizer_runtime"]
SYSTEM_LIBRARIES = Path("/usr/lib") / _CONFIG["multiarch"]

TIMEOUT_SECONDS = 300
MESSAGE_PREFIX = "opscope: "

# A launcher's rank would rename every trace.
_SCRUBBED = ("OPSCOPE_", "LD_PRELOAD", "NO_COLOR", "OMPI_", "PMI_", "PMIX_", "SLURM_")


def tool(name):
    """The path of a built command, such as "opscope-mine"."""
    return BUILD / "bin" / name


def program(name):
    """The path of a host program or plugin built from tests/."""
    return BUILD / "tests" / "programs" / name


def need_file(path, package):
    """Returns the path, or skips the test and names what would provide it."""
    if not Path(path).exists():
        pytest.skip(f"{path} is missing: it needs {package}")
    return Path(path)


def need_command(name, package=None):
    """Returns the command's path, or skips the test."""
    return Path(shutil.which(name) or pytest.skip(f"{name} is missing: it needs {package or name}"))


@functools.cache
def _has_module(python, module):
    probe = f"import importlib.util as u, sys; sys.exit(u.find_spec({module!r}) is None)"
    return run([python, "-c", probe], check=False).returncode == 0


def need_python(*modules, python=SYSTEM_PYTHON):
    """Returns the interpreter, or skips the test unless it has all these modules."""
    need_file(python, "python3")
    for module in modules:
        if not _has_module(python, module):
            pytest.skip(f"{python} has no module {module}")
    return python


def cached_python(name="full"):
    """The interpreter of an environment in scripts/packages; "full" holds every full*.pip."""
    return cached_file(name, "bin/python")


def cached_file(name, path):
    """A file in an environment of scripts/packages/conda.envs."""
    return need_file(CACHE / name / path, "scripts/test --full")


def environment(env=None):
    """The inherited environment without opscope's settings, plus env, where None unsets."""
    merged = {key: value for key, value in os.environ.items() if not key.startswith(_SCRUBBED)}
    merged.update(OPENBLAS_NUM_THREADS="1", PYTHONDONTWRITEBYTECODE="1")
    merged.update(env or {})
    return {key: str(value) for key, value in merged.items() if value is not None}


def shim_environment(env=None):
    """The settings that preload the shim, plus env; any LD_PRELOAD in env comes after the shim."""
    env = dict(env or {})
    preloads = [SANITIZER_RUNTIME, SHIM, env.pop("LD_PRELOAD", None)]
    settings = {"LD_PRELOAD": ":".join(str(path) for path in preloads if path)}
    if SANITIZE:
        # Interpreters and shells leak by design. ASan's signal stack breaks pthread_cancel.
        settings["ASAN_OPTIONS"] = "detect_leaks=0:use_sigaltstack=0"
        settings["TSAN_OPTIONS"] = "atexit_sleep_ms=0"
    return settings | env


def run(command, *, env=None, check=True, stdin="", timeout=TIMEOUT_SECONDS, **popen_options):
    """Runs a command without the shim; with check, it must exit 0. Returns a CompletedProcess."""
    command = [str(word) for word in command]
    with subprocess.Popen(
        command,
        env=environment(env),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="surrogateescape",
        start_new_session=True,
        **popen_options,
    ) as process:
        try:
            stdout, stderr = process.communicate(stdin, timeout)
        except BaseException:
            # A hung host may have children, which would keep the pipes open.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
    if check:
        assert process.returncode == 0, f"{command}:\n{stdout[-2000:]}\n{stderr[-6000:]}"
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def run_shimmed(command, *, env=None, **options):
    """Runs a command under the shim, with run's options."""
    assert SHIM.exists(), "the loader ignores a missing preload"
    return run(command, env=shim_environment(env), **options)


def messages(result):
    """The lines that the shim wrote to standard error."""
    return [line for line in result.stderr.splitlines() if line.startswith(MESSAGE_PREFIX)]


def host_errors(result):
    """The lines of standard error that the shim did not write."""
    return [line for line in result.stderr.splitlines() if not line.startswith(MESSAGE_PREFIX)]


def run_unharmed(command, *, status=0, **options):
    """Runs a command plain, then shimmed: output and status must agree. Returns the shimmed run."""
    plain = run(command, check=False, **options)
    assert plain.returncode == status, f"even without the shim:\n{plain.stdout}\n{plain.stderr}"
    shimmed = run_shimmed(command, check=False, **options)
    assert shimmed.returncode == status, shimmed.stderr[-6000:]
    assert shimmed.stdout == plain.stdout
    assert host_errors(shimmed) == host_errors(plain)
    return shimmed


def mine(*arguments, with_threads=False):
    """The JSON report of opscope-mine for these options and traces (by default ./trace.csv).

    Targets of the kind "threads" come and go with the machine's load, and are left out
    unless asked for.
    """
    report = json.loads(run([tool("opscope-mine"), "--format", "json", *arguments]).stdout)
    report["targets"] = [t for t in report["targets"] if with_threads or t["kind"] != "threads"]
    return report


def profile(command, **options):
    """Checks that the shim leaves a command unharmed, and returns the report of ./trace.csv."""
    run_unharmed(command, **options)
    return mine()


def sites(report, **fields):
    """The sites whose fields have these values, such as routine="sgemm", in rank order."""
    return [s for s in report["sites"] if all(s[key] == value for key, value in fields.items())]


def only_site(report, **fields):
    """The one site whose fields have these values."""
    found = sites(report, **fields)
    assert len(found) == 1, [(s["site"], s["routine"], s["label"]) for s in report["sites"]]
    return found[0]


def total(report, figure, **fields):
    """The sum of a figure, such as "calls", over the sites whose fields have these values."""
    return sum(site[figure] for site in sites(report, **fields))


def trace_rows(path="trace.csv"):
    """A trace's rows as dictionaries, read as strict CSV with equal field counts."""
    with open(path, newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file, strict=True)
    return [dict(zip(header, row, strict=True)) for row in rows]
