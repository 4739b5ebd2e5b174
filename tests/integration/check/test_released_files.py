"""Every released trace and summary opens with all of its figures.

saved-trace-V.csv is what the release of format V saved from trace-V.csv. That of format 1.1 also
saved every-figure-summary-1.1.csv, in which no two figures of the site are equal.
"""

import csv
import io
from itertools import permutations
from pathlib import Path

import pytest
from pytest import approx

from check_support import check, judge, save
from harness import ROOT, mine

FIXTURES = ROOT / "tests/fixtures"
STRICT = ["--max-flops-rise=0", "--max-reusable-rise=0", "--max-calls-rise=0", "--max-site-rise=0"]
SUMMARIES = sorted(path.name for path in FIXTURES.glob("*summary*")) + [
    "saved-trace-1.0.csv",
    "saved-trace-1.1.csv",
]

NEW_IN_1_1 = {"idle_calls", "operand_bytes", "products"}
NEW_IN_1_2 = {"changing_calls", "matrices"}


def figures(text):
    """All that a summary says, by site, or by the kind and text of another row."""
    found, names = {}, {}
    for row in csv.DictReader(io.StringIO(text)):
        pairs = dict(pair.split("=", 1) for pair in row["detail"].split())
        names[pairs.pop("id", None)] = row["site"]
        if row["summary"] == "site":
            path = [pair for pair in row["path"].split() if not pair.startswith("since=")]
            pairs |= {key: row[key] for key in ("calls", "flops", "reusable_flops")}
            found[tuple(path)] = pairs
        else:
            found[row["summary"], pairs.get("text")] = pairs
    for pairs in found.values():
        if "source" in pairs:
            pairs["source"] = names[pairs["source"]]
    for key in "format", "sight", "routines", "misses_calls", "misses_exits":
        found["start", None].pop(key, None)
    return found


def saved_again(path, times):
    return figures(check("--save=-", *["--times"] * times, path).stdout)


@pytest.mark.parametrize("name", SUMMARIES)
def test_a_summary_keeps_every_figure_when_saved_again(name):
    text = (FIXTURES / name).read_text()
    assert saved_again(FIXTURES / name, " times=1" in text) == figures(text)


@pytest.mark.parametrize(
    ("version", "new"), [("1.0", NEW_IN_1_1 | NEW_IN_1_2), ("1.1", NEW_IN_1_2)]
)
def test_a_trace_gives_every_figure_that_its_release_found(version, new):
    expected = figures((FIXTURES / f"saved-trace-{version}.csv").read_text())
    found = saved_again(FIXTURES / f"trace-{version}.csv", times=True)
    assert found["start", None].pop("runs") == "1"
    if version == "1.0":
        del found["start", None]["run"], found["library", "libopenblasp-r0.3.21.so"]
    assert {row: {k: v for k, v in found[row].items() if k not in new} for row in found} == expected


def test_each_figure_of_a_summary_keeps_its_meaning():
    path = FIXTURES / "every-figure-summary-1.1.csv"
    (given,) = (pairs for pairs in figures(path.read_text()).values() if "flops" in pairs)
    given = {key: int(value) for key, value in given.items() if value.isdigit()}
    report = mine(path)
    (site,) = report["sites"]
    for key in "calls", "flops", "idle_calls", "served", "repeats", "cache_bytes", "cache_results":
        assert site[key] == given[key]
    assert site["repeats_across_processes"] == given["across_calls"]
    assert site["seconds"] == approx(given["ns"] / 1e9)
    assert report["seen_share"] == approx(given["run_ns"] / 2_000_000)
    assert site["reusable_flops"] == {
        "repeats": given["repeat_flops"],
        "rows": given["rows_flops"],
        "columns": given["columns_flops"],
        "slices": given["lhs_slices_flops"] + given["rhs_slices_flops"],
    }
    shares = [site["coverage"], site["reusable_low"], site["reusable_high"]]
    shares += [waste["share"] for waste in site["waste"]]
    assert [share * given["flops"] for share in shares] == approx(
        [
            given["seen_flops"],
            given["reusable_flops"] - given["error_below"],
            given["reusable_flops"] + given["error_above"] + given["unknown_flops"],
            given["same_matrix_flops"],
            given["duplicate_rows_flops"],
            *(given[f"{kind}_flops"] for kind in ("zero", "identity", "diagonal", "constant")),
        ]
    )


def test_format_1_1_has_the_work_of_its_program():
    trace, summary = FIXTURES / "trace-1.1.csv", FIXTURES / "summary-1.1.csv"
    for fixture in trace, summary:
        report = mine(fixture)
        assert (report["complete"], report["calls"], report["flops"]) == (True, 7, 3 * 66 + 38 + 32)
        solve = report["sites"][0]
        assert (solve["routine"], solve["idle_calls"], solve["repeats"]) == ("dgesv", 2, 1)
        assert solve["waste"][0]["share"] == approx(2 * 38 / (3 * 66))
        assert solve["cache_bytes"] == 8 * 4 + 8 * 16 + 4 * 4
    assert judge(*STRICT, summary, trace)["notes"] == []


def test_format_1_2_has_the_work_of_its_program():
    """Ranks 0 and 2 of 3 each make one product twice, and rank 2 exits with status 3."""
    trace, summary = FIXTURES / "trace-1.2.csv", FIXTURES / "summary-1.2.csv"
    for fixture in trace, summary:
        report = mine(fixture)
        assert (report["complete"], report["calls"], report["flops"]) == (True, 4, 4 * 32)
        assert report["sites"][0]["repeats"] == 2
        assert report["failures"] == [{"status": 3, "signal": None, "runs": 1, "ranks": ["2"]}]
        assert Path(save("again.csv", fixture)).read_text() == summary.read_text()
    (note,) = judge(*STRICT, summary, trace)["notes"]
    assert "as the baseline's did" in note


def test_formats_may_be_joined_in_any_order():
    texts = [(FIXTURES / f"trace-1.{minor}.csv").read_text() for minor in range(3)]
    for parts in permutations(texts):
        Path("joined.csv").write_text("".join(parts))
        report = mine("joined.csv")
        assert (report["complete"], report["calls"]) == (True, 28 + 7 + 4)


def test_format_1_2_has_the_causes_of_slowness():
    """Two dgeevs of symmetric matrices, three dgbsvs, and a loop that its row gives 16 ms."""
    report = mine(FIXTURES / "causes-trace-1.2.csv")
    sites = {site["routine"]: (site["calls"], site["timed_only"]) for site in report["sites"]}
    assert report["complete"] and (sites["dgeev"], sites["dgbsv"]) == ((2, False), (3, True))
    assert report["targets"][0]["kind"] == "driver"
    assert report["run_speedups"]["equivalent"] > report["run_speedups"]["rounding"]
    (loop,) = (entry for entry in report["elsewhere"] if entry["function"] == "main")
    assert loop["seconds"] == approx(16000000 / 1e9, rel=0.25) and report["between"]
