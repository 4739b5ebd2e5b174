"""The main job, run from an installed opscope."""

import json
import re
import shutil

from harness import ROOT, SANITIZER_RUNTIME, need_command, run

COMMANDS = [
    f"opscope-{name}" for name in ["record", "run", "mine", "check", "replay", "sweep", "demo"]
]

# A sanitized shim loads only behind its runtime.
RECORDING = {"LD_PRELOAD": SANITIZER_RUNTIME or None, "ASAN_OPTIONS": "detect_leaks=0"}

# 100 new products, and 50 from the same helper of which 45 repeat: 30% of the work.
WORK = ["label=first", "encode:100", "label=second", "decode:50:5"]


def assert_finds_the_repeats(report):
    found = [(site["label"], site["calls"], site["repeats"]) for site in report["sites"]]
    assert found == [("second", 50, 45), ("first", 100, 0)]
    assert report["complete"]
    assert abs(report["exact_savings"] - 0.3) < 1e-9
    paths = [[frame["function"] for frame in site["stack"]] for site in report["sites"]]
    assert paths == [["multiply", caller, "work", "main"] for caller in ("decode", "encode")]


def run_main_job(prefix):
    """Builds a program with the installed header, then records, mines and checks it."""
    commands = prefix / "bin"
    shutil.copy(ROOT / "tests/hosts/check_work.c", "app.c")
    blas = run(["pkg-config", "--cflags", "--libs", "openblas"]).stdout.split()
    run(["cc", "-g", "-I", prefix / "include", "app.c", "-o", "app", *blas, "-ldl"])
    run([commands / "opscope-record", "./app", *WORK], env=RECORDING)
    mined = run([commands / "opscope-mine", "--format", "json"])
    assert_finds_the_repeats(json.loads(mined.stdout))

    run([commands / "opscope-check", "--save", "baseline.csv", "trace.csv"])
    for more, status in ([], 0), (["score:20"], 1):
        run([commands / "opscope-record", "-o", "next.csv", "./app", *WORK, *more], env=RECORDING)
        checked = run([commands / "opscope-check", "baseline.csv", "next.csv"], check=False)
        assert checked.returncode == status, checked.stdout + checked.stderr


def assert_is_whole(prefix):
    """Every command is there with its man page, and one that starts the shim itself finds it."""
    for command in COMMANDS:
        assert run([prefix / "bin" / command, "--version"]).stdout.startswith(command)
        assert (prefix / "share/man/man1" / f"{command}.1").is_file()
    ranking = run([prefix / "bin/opscope-replay"], env=RECORDING).stdout
    assert "memoize" in ranking
    assert re.search(r"\.c:\d+", ranking), "the driver has lost its debug information"


def publish(repository):
    """Commits the working tree to a new repository, so that edits are tested before a commit."""
    git = [need_command("git"), "-c", "user.name=test", "-c", "user.email=test@localhost"]
    run([*git, "init", "--bare", repository])
    git += ["-c", "commit.gpgsign=false", f"--git-dir={repository}", f"--work-tree={ROOT}"]
    run([*git, "add", "--all"], cwd=ROOT)
    run([*git, "commit", "--no-verify", "--message=Working tree"], cwd=ROOT)
    return repository.as_uri()
