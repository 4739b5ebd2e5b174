"""However a host was built or started, it is unharmed, and its lines are right or left out."""

import shutil
from pathlib import Path

import pytest

from harness import host_errors, mine, need_command, only_site, profile, run, run_unharmed, tool
from host_checks import SOURCES, blas_file, functions, library, marked_line, places

SOURCE = SOURCES / "lines.c"
LINES = [("lines.c", marked_line(SOURCE, mark)) for mark in ("product", "caller")]
DISCARDING = "-ffunction-sections -Wl,--gc-sections"


def build(flags="", name="app", source=SOURCE):
    blas = run(["pkg-config", "--cflags", "--libs", "openblas"]).stdout.split()
    run(["cc", "-O2", "-g", *flags.split(), source, "-o", name, *blas])
    return f"./{name}"


def assert_right_lines(report):
    site = only_site(report)
    assert (functions(site), places(site)) == (["multiply", "main"], LINES)


def assert_no_line(report):
    (frame,) = only_site(report)["stack"]
    assert (frame["module"], frame["line"]) == ("app", 0) and frame["offset"] > 0


@pytest.mark.parametrize(
    "flags",
    [
        DISCARDING,
        f"{DISCARDING} -gdwarf-4",
        f"{DISCARDING} -gz",
        f"{DISCARDING} -gsplit-dwarf",
        "-gsplit-dwarf",
        "-gsplit-dwarf -gdwarf-4",
        "-flto",
        "-no-pie",
    ],
)
def test_lines(flags):
    assert_right_lines(profile([build(flags)]))


def test_a_start_through_the_loader():
    headers = run([need_command("readelf", "binutils"), "--program-headers", build()]).stdout
    loader = headers.split("interpreter: ")[1].split("]")[0]
    assert_right_lines(profile([loader, "./app"]))


def test_split_dwarf_that_is_gone():
    build("-gsplit-dwarf")
    (split,) = Path().glob("*.dwo")
    split.unlink()
    assert_no_line(profile(["./app"]))


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_a_separate_debug_file_and_a_stale_one(build_id):
    Path("lines.c").write_text("\n\n\n" + SOURCE.read_text())
    flags = f"-Wl,--build-id={build_id}"
    run(["objcopy", "--only-keep-debug", build(flags, "other", "lines.c"), "stale.debug"])
    run(["objcopy", "--only-keep-debug", build(flags), "app.debug"])
    run(["objcopy", "--strip-debug", "--add-gnu-debuglink=app.debug", "app"])
    assert_right_lines(profile(["./app"]))
    shutil.move("stale.debug", "app.debug")
    assert_no_line(profile(["./app"]))


# The host prints any descriptor that is left open.
def test_debug_information_that_dwz_has_shared():
    flags = "-gdwarf-4 -fno-eliminate-unused-debug-types -include signal.h -include pthread.h"
    twins = [build(flags, name) for name in ("app", "twin")]
    run([need_command("dwz"), "--multifile", "shared.debug", *twins])
    assert ".gnu_debugaltlink" in run(["readelf", "--wide", "--sections", "app"]).stdout
    assert_right_lines(profile(["./app"]))
    Path("shared.debug").unlink()
    assert_no_line(profile(["./app"]))


@pytest.mark.unsanitized
@pytest.mark.parametrize("sanitizer", ["address", "leak"])
@pytest.mark.parametrize("way", ["record", "preload"])
def test_sanitized_hosts(sanitizer, way):
    command = [build(f"-fsanitize={sanitizer}"), "fork"]
    Path("trace.csv").write_text("taken" if way == "preload" else "")
    if way == "record":
        result = run([tool("opscope-record"), *command])
        assert (result.stdout, host_errors(result)) == ("", [])
    else:
        run_unharmed(command)
    report = mine(max(Path().glob("trace*.csv"), key=lambda path: path.stat().st_size))
    assert (report["calls"], report["complete"]) == (2, True)
    assert_right_lines(report)


@pytest.mark.unsanitized
def test_a_sanitized_host_with_options_of_its_own():
    Path("own.c").write_text('const char *__asan_default_options(void) { return "verbosity=0"; }')
    run([tool("opscope-record"), build("-fsanitize=address own.c")])
    assert_right_lines(mine())


@pytest.mark.unsanitized
@pytest.mark.parametrize("preload", ["blas", "tool"])
def test_recording_beside_another_preload(preload):
    other = blas_file("netlib") if preload == "blas" else library("write_faults")
    run([tool("opscope-record"), build()], env={"LD_PRELOAD": other})
    assert_right_lines(mine())
    assert ("openblas" in mine()["libraries"][0]) == (preload == "tool")
