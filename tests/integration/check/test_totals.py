"""A cluster's sums of FLOPs, nanoseconds and bytes outgrow 64 bits."""

import csv
import re
from pathlib import Path

import pytest

from check_support import REGRESSION, judge, record, save
from harness import ROOT, mine, run, tool

FIXTURES = ROOT / "tests/fixtures"
HUGE = 2**63


def test_counted_calls():
    header, *rows = (FIXTURES / "trace-1.1.csv").read_text().splitlines(keepends=True)
    idle = next(row for row in rows if row.startswith("count"))
    huge = idle.replace(",1,0,0,,,,", f",1,{2**63},{2**63},4,4,1,")
    for name, times in ("four.csv", 4), ("five.csv", 5):
        Path(name).write_text("".join([header, *rows[:-1], huge * times, rows[-1]]))
    exact = 2**65 + 3 * 66
    assert f"dgesv {exact}\n" in run([tool("opscope-mine"), "--format=folded", "four.csv"]).stdout
    assert f",{exact}," in Path(save("baseline.csv", "four.csv")).read_text()
    assert mine("baseline.csv", "baseline.csv")["flops"] == pytest.approx(2**66)
    assert mine("four.csv")["seconds"] == pytest.approx(2**65 / 1e9)
    report = judge("baseline.csv", "five.csv", status=REGRESSION)
    assert report["limits"]["max-flops-rise"]["found"] == pytest.approx(0.25)
    for side, times in ("baseline", 4), ("current", 5):
        assert report[side]["flops"] == pytest.approx(times * HUGE)
    assert report["current"]["seconds"] == pytest.approx(5 * HUGE / 1e9)


def with_huge_calls(trace, *more_rows):
    with open(trace, newline="") as file:
        *rows, end = csv.DictReader(file)
    calls = [row for row in rows if row["kind"] == "call"]
    for call in calls:
        call.update(flops=HUGE, ns=HUGE)
    more = [end | row | {"id": calls[0]["id"]} for row in more_rows]
    with open(trace, "w", newline="") as file:
        writer = csv.DictWriter(file, end, lineterminator="\n")
        writer.writeheader()
        writer.writerows([*rows, *more, end])
    return trace


def test_every_list_of_both_reports():
    trace = with_huge_calls(record("trace.csv", "encode:40:1", detail="full"))
    total, reusable = pytest.approx(40 * HUGE), pytest.approx(39 * HUGE)
    report = mine(trace)
    for part in report, report["sites"][0], report["shapes"][0], report["motifs"][0]:
        assert part["flops"] == total
    assert report["sites"][0]["reusable_flops"]["repeats"] == reusable
    table = run([tool("opscope-mine"), "--format=csv", trace]).stdout.splitlines()
    assert float(next(csv.DictReader(table))["flops"]) == total
    report = judge(save("baseline.csv", "--times", trace), trace)
    for side in "baseline", "current":
        for part in report[side], report["sites"][0][side]:
            assert (part["flops"], part["reusable_flops"]) == (total, reusable)
            assert part["seconds"] * 1e9 == total


def test_what_a_cache_saved_and_would_read():
    served = {"kind": "served", "process": 1, "detail": f"calls=1 saved={HUGE}"}
    trace = with_huge_calls(record("trace.csv", "encode:4:1", detail="full"), *[served] * 3)
    text = Path(save("one.csv", "--times", trace)).read_text()
    Path("one.csv").write_text(re.sub(r"lookup_bytes=\d+", f"lookup_bytes={HUGE}", text))
    merged = Path(save("two.csv", "--times", "one.csv", "one.csv")).read_text().split()
    assert f"served_ns={6 * HUGE}" in merged and f"lookup_bytes={2 * HUGE}" in merged
