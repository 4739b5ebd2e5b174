"""opscope-mine's text report, options and errors, on a trace of format 1.0 with known figures."""

import contextlib
import fcntl
import os
import pty
import struct
import subprocess
import termios
from pathlib import Path

import pytest
from pytest import approx

from harness import ROOT, environment, mine, only_site, program, run, run_shimmed, tool

MINE = tool("opscope-mine")
TRACE = ROOT / "tests" / "fixtures" / "trace-1.0.csv"
# Its sites: ten 4x8x8 products of two inputs; an lhs that grows from 1 to 4 rows; a row that grows
# by 2% in each of five calls; and in a second process, three 4x4x4 and six empty calls, counted.
LABELS = ['pool, "of two"', "rows", "walk", "counted"]


def text(*arguments):
    return run([MINE, *arguments]).stdout


def refusal(*arguments):
    result = run([MINE, *arguments], check=False)
    assert (result.returncode, result.stdout) == (2, "")
    return result.stderr


def edited(old, new):
    """Writes the trace with one edit, and returns the number of the line that it is in."""
    original = TRACE.read_text()
    Path("edited.csv").write_text(original.replace(old, new, 1))
    return original[: original.index(old)].count("\n") + 1


def test_format_1_0_opens_whole():
    report = mine(TRACE)
    assert (report["complete"], report["processes"], report["calls"]) == (True, 2, 28)
    assert report["flops"] == 10 * 2 * 4 * 8 * 8 + (10 + 5) * 2 * 8 * 8 + 3 * 2 * 4 * 4 * 4
    pool, rows, walk, counted = (only_site(report, label=label) for label in LABELS)
    assert (pool["repeats"], pool["cache_bytes"], pool["verdict"]) == (8, 2 * 4 * 8 * 4, "memoize")
    assert (rows["reusable"], rows["pattern"]) == (approx(6 / 10), "growing")
    assert (walk["verdict"], walk["exact"], walk["drift"]) == ("delta", False, approx(1 - 1 / 1.02))
    assert (counted["calls"], counted["coverage"]) == (9, 0)
    assert pool["operands"]["rhs"]["density"] == 1


def test_the_report_starts_with_totals_and_keeps_approximate_savings_apart():
    edits, report = " ".join(text("--report=reuse", TRACE).split()).split(" An estimated ")
    assert edits.startswith("28 BLAS calls at 4 sites: 7.42 kFLOP in ")
    assert "Edits that save most" in edits and "no exact saving" not in edits
    landmarks = [
        f"{(8 * 512 + 6 * 128) / 7424:.0%} of the FLOPs can be saved exactly",
        "Exact savings",
        "fixture.c:",
        "Cache 2 results in 256 bytes",
        "as a KV cache does",
        "Approximate headroom",
        "lhs changes 2.0% a call; no exact saving",
        "No reuse in the calls that were sampled",
        "9 calls, only counted",
    ]
    places = [report.index(landmark) for landmark in landmarks]
    assert places == sorted(places)
    assert "at stake" not in report[places[5] :]


@pytest.mark.parametrize("options", [[], ["--site", "pool"]])
@pytest.mark.parametrize(
    "name", ["w" * 300, "%20word" * 60, "界" * 120, "a%1B[31m%0Ab%FF\u202e\u2028"]
)
def test_any_name_fits_100_columns_and_stays_text(name, options):
    edited("function=main", f"function={name}")
    report = text("edited.csv", *options)
    assert max(len(line) + line.count("界") for line in report.splitlines()) <= 100
    assert report.replace("\n", "").isprintable()


def on_terminal(env):
    reader, terminal = pty.openpty()
    subprocess.run([MINE, TRACE, "--top", "1"], stdout=terminal, env=environment(env), check=True)
    output = os.read(reader, 1 << 16)
    os.close(terminal)
    os.close(reader)
    return output


def test_colour_is_for_terminals_and_honours_no_color():
    assert b"\x1b[" in on_terminal({"TERM": "xterm"})
    assert b"\x1b" not in on_terminal({"TERM": "xterm", "NO_COLOR": "1"})
    assert "\x1b" not in text(TRACE)


def test_top_limits_the_ranking_and_not_the_totals():
    whole, first = mine(TRACE), mine(TRACE, "--top", 1)
    assert first["sites"] == whole["sites"][:1]
    assert first["exact_savings"] == whole["exact_savings"]
    assert "KV cache" not in text(TRACE, "--top", 1)


def test_by_time_weighs_sites_by_their_seconds():
    report = mine(TRACE, "--by", "time")
    for site in report["sites"]:
        assert site["cost_share"] == approx(site["seconds"] / report["seconds"])


def test_site_shows_path_shapes_pattern_and_cache_curve():
    report = " ".join(text(TRACE, "--site", "pool").split())
    for part in ("memoize (recurring)", "main /src/fixture.c:", "4 8 8 10", "256 bytes 2 80%"):
        assert part in report
    assert "KV cache" not in report
    assert "no site matches" in refusal(TRACE, "--site", "absent")


def test_several_traces_merge_by_site_and_repeat_only_within_a_process():
    site = only_site(mine(TRACE, TRACE), label=LABELS[0])
    assert (site["calls"], site["repeats"], site["recur"]) == (20, 16, approx(16 / 18))


def test_a_missing_trace_is_explained():
    message = refusal()
    assert "trace.csv: cannot open: No such file" in message
    assert "linked statically" in message


def test_a_foreign_file_is_refused():
    Path("prices.csv").write_text("item,price\npear,3\n")
    assert refusal("prices.csv").startswith("opscope-mine: prices.csv:1: not an opscope trace")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format=1.0", "format=2.1", "format version 2.1"),
        (",1,512,", ",1,five,", 'flops is "five"'),
        (",1,512,", ",1,", "23 fields"),
        ("row NN,x", "row NN,y", "not a fingerprint"),
        ("\ncall,1,1,2,", "\ncall,7,1,2,", "no earlier row starts process 7"),
        ("\ncall,1,1,2,1,", "\ncall,1,1,2,9,", "no earlier row defines site 9"),
        ("\ncall,1,1,2,", "\nCall,1,1,2,", "not a kind of row"),
        ("routine=sgemm", "routine=qgemm", "unknown routine"),
        (",rows,1,", ",rows,3,", "reuses more"),
    ],
)
def test_damage_is_named_with_file_line_and_cause(old, new, cause):
    line = edited(old, new) + old.startswith("\n")
    message = refusal("edited.csv")
    assert message.startswith(f"opscope-mine: edited.csv:{line}: ")
    assert cause in message


def test_damage_far_into_a_large_trace_has_its_line():
    header, *rows = TRACE.read_text().splitlines()
    lines = [header, *rows * 400]
    for damage in ("call,7" + ",1" * 22, "count,7" + ",1" * 7 + "," * 15):
        Path("large.csv").write_text("\n".join([*lines, damage, *rows * 400, ""]))
        assert f"large.csv:{len(lines) + 1}: " in refusal("large.csv")


def test_a_newer_minor_version_may_add_columns_kinds_and_keys():
    latest = TRACE.with_name("trace-1.2.csv")
    header, *rows = latest.read_text().replace("format=1.2", "format=1.7 new=1").splitlines()
    rows.insert(2, "forecast" + ",?" * header.count(","))
    Path("newer.csv").write_text(f"{header},extra\n" + "".join(f"{row},x\n" for row in rows))
    assert mine("newer.csv") == mine(latest)


def test_the_report_never_overwrites_its_input():
    Path("trace.csv").write_text(TRACE.read_text())
    assert "is also an input" in refusal("-o", "./trace.csv")
    assert Path("trace.csv").read_text() == TRACE.read_text()
    assert "cannot write" in refusal("-o", "/dev/full")


@pytest.mark.parametrize(
    "options", [["--top", "0"], ["--depth", "x"], ["--tolerance", "-1"], ["--by", "mass"], ["--no"]]
)
def test_bad_usage_names_the_option(options):
    assert options[0] in refusal(TRACE, *options)


@pytest.mark.parametrize("width", [50, 72, 200])
def test_text_fits_the_terminal(width):
    run_shimmed([program("three_sites")])
    controller, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
    command = [tool("opscope-mine"), "--report", "all"]
    output = b""
    with subprocess.Popen(command, stdout=terminal, env=environment({"NO_COLOR": 1})):
        os.close(terminal)
        with contextlib.suppress(OSError):
            while chunk := os.read(controller, 4096):
                output += chunk
    os.close(controller)
    assert min(width, 100) - 15 < max(map(len, output.decode().splitlines())) <= min(width, 100)


def test_sources_that_have_moved():
    run_shimmed([program("check_work"), "encode:9:1"])
    old = Path(mine()["targets"][0]["edit"]["file"])
    Path("moved").mkdir()
    Path("moved", old.name).write_text("a line\n" * 100)
    os.utime(Path("moved", old.name), (1, 1))
    edit = mine(f"--source={old.parent}=moved", f"--source={str(old)[:-1]}=no")["targets"][0][
        "edit"
    ]
    assert (edit["file"], edit["text"]) == (f"moved/{old.name}", "a line")
