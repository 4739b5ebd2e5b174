"""Summaries: saving them, merging them and ranking them."""

import csv
import io
import os
import re
import resource
import signal
from pathlib import Path

import pytest

from check_support import CANNOT_JUDGE, PRODUCT_FLOPS, check, judge, record, save
from harness import ROOT, mine, need_python, program, run, run_shimmed, tool

FIXTURE = ROOT / "tests/fixtures/summary-1.0.csv"
WORK = ["encode:100:100:1", "decode:40:4", "label=again", "score:30:30:1", "label=", "tiny:20:1"]


def rows(summary):
    with open(summary, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def edited(old, new):
    text = FIXTURE.read_text()
    assert old in text
    Path("edited.csv").write_text(text.replace(old, new, 1))
    return "edited.csv"


def ranking(*inputs):
    same = ["site", "label", "routine", "calls", "flops", "repeats", "verdict", "exact"]
    same += ["pattern", "evidence", "advice", "cache_bytes"]
    near = ["recur", "drift", "reusable", "savings", "coverage"]
    return [
        ([site[key] for key in same], pytest.approx([site[key] or 0 for key in near], abs=1e-4))
        for site in mine(*inputs)["sites"]
    ]


def assert_same_ranking(summaries, traces):
    found, expected = ranking(*summaries), ranking(*traces)
    assert [exact for exact, _ in found] == [exact for exact, _ in expected]
    assert [near.expected for _, near in found] == [near for _, near in expected]


def test_a_summary_has_a_sorted_row_for_each_site():
    sites = [row for row in rows(save("s.csv", record("t.csv", *WORK))) if row["summary"] == "site"]
    assert [row["site"].split()[3] for row in sites] == ["decode", "encode", "score", "tiny"]
    assert [int(row["calls"]) for row in sites] == [40, 100, 30, 20]
    reusable = [36 * PRODUCT_FLOPS, 0, 30 * PRODUCT_FLOPS, 19 * 128]
    assert [int(row["reusable_flops"]) for row in sites] == reusable


def test_two_runs_give_the_same_bytes_unless_times_are_asked_for():
    work = [*WORK, "tiny:30000:700"]
    first, second = record("first.csv", *work), record("second.csv", *work)
    assert check("--save=-", first).stdout == Path(save("saved.csv", second)).read_text()
    assert " ns=" not in Path("saved.csv").read_text()
    timed = mine(save("timed.csv", "--times", first))
    assert timed["seconds"] == pytest.approx(mine(first)["seconds"])


def test_a_change_at_one_site_changes_one_line():
    before = check("--save=-", record("old.csv", "encode:10", "decode:10", "score:10")).stdout
    after = check("--save=-", record("new.csv", "score:10", "decode:99", "encode:10")).stdout
    pairs = zip(before.splitlines(), after.splitlines(), strict=True)
    [changed] = [new for old, new in pairs if old != new]
    assert "decode" in changed


def test_the_miner_ranks_a_summary_as_it_ranks_the_trace():
    trace = record("trace.csv", *WORK, "tiny:30000", "tiny:9000:10")
    assert_same_ranking([save("summary.csv", trace)], [trace])


def test_rows_and_drift_survive_too():
    run_shimmed([program("check_example")])
    assert_same_ranking([save("summary.csv", "trace.csv")], ["trace.csv"])
    assert {"growing", "drift"} <= {site["pattern"] for site in mine("summary.csv")["sites"]}


@pytest.mark.parametrize("seed", range(3))
def test_a_baseline_opens_whatever_the_size_of_the_operands(seed):
    """A factor that all but vanishes has moved by very many times its own norm."""
    script = f"""import numpy as np
rng = np.random.default_rng({seed})
a, b = rng.random((2, 8, 8))
for scale in [*10.0 ** rng.integers(-60, 60, 30), 1, 1e-40, 0, np.inf, np.nan]:
    (scale * a) @ b
"""
    run_shimmed([need_python("numpy"), "-W", "ignore", "-c", script])
    check("--max-flops-rise=0", save("baseline.csv", "trace.csv"), "trace.csv")
    assert check("--save=-", "baseline.csv").stdout == Path("baseline.csv").read_text()


def test_the_largest_distance_that_a_release_wrote_is_read():
    text = FIXTURE.read_text()
    (distance,) = re.findall(r"_distance=(\d+)", text)
    (*_, site) = mine(edited(f"_distance={distance}", f"_distance={2**120}"))["sites"]
    assert site["drift"] == pytest.approx(0.03 * 2**120 / int(distance))


def test_summaries_merge_in_any_order_and_by_cat():
    traces = [record("0.csv", *WORK), record("1.csv", "decode:60:6", "score:7")]
    parts = [save(f"part-{trace}", trace) for trace in traces]
    whole = Path(save("whole.csv", *traces)).read_text()
    Path("joined.csv").write_text("".join(Path(part).read_text() for part in parts))
    for inputs in parts, parts[::-1], [parts[0], traces[1]], ["joined.csv"], ["whole.csv"]:
        assert check("--save=-", *inputs).stdout == whole
    [decode] = [site for site in mine(*parts)["sites"] if "decode" in site["site"]]
    assert (decode["calls"], decode["repeats"]) == (100, 36 + 54)
    assert decode["cache_bytes"] == 6 * 32 * 32 * 4


def test_format_1_0_is_ranked_by_its_figures():
    report = mine(FIXTURE)
    assert (report["complete"], report["calls"], report["flops"]) == (True, 37, 10000)
    assert report["exact_savings"] == pytest.approx(0.52)
    assert [(site["site"], site["label"], site["pattern"]) for site in report["sites"]] == [
        ("attend model.c:30", "", "growing"),
        ("encode model.c:10", "layer 1", "recurring"),
        ("score model.c:20", "", "duplicate"),
        ("server+0x11a9", "", "drift"),
    ]
    assert "computed at encode model.c:10" in report["sites"][2]["advice"]
    assert report["sites"][3]["drift"] == pytest.approx(0.03)


def test_a_later_minor_version_may_add_keys_and_rows():
    text = FIXTURE.read_text().replace("1.0", "1.7").replace(" ns=", " colour=red ns=")
    Path("later.csv").write_text(text.replace("end,", "weather,,0,0,0,,sun=1\nend,"))
    check("--max-flops-rise=0", "later.csv", FIXTURE)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format=1.0", "format=2.0", ":2: the summary has format version 2.0"),
        ("format=1.0 ", "", ":2: the start row names no format version"),
        ("start,", "note,", ":2: no start row"),
        ("note,", "gap.,", ':4: "gap." is no kind of row'),
        ("sites=4", "sites=5", ":9: the end row counts 5 sites"),
        (",10,4000,3000,", ",10,4000,0,", ":5: reusable_flops is not the sum"),
        (",10,4000,3000,", ",10,400,3000,", ":5: a figure is larger"),
        (",10,4000,3000,", ",ten,4000,3000,", ":5: calls"),
        ("routine=dgemm", "routine=dgemx", ':5: the path names the unknown routine "dgemx"'),
    ],
)
def test_a_damaged_summary_is_refused_by_line_and_cause(old, new, cause):
    assert f"edited.csv{cause}" in check(edited(old, new), FIXTURE, status=CANNOT_JUDGE).stderr


def test_sums_beyond_64_bits_are_refused():
    huge = edited(",12,3000,", f",{2**63},3000,")
    assert "64 bits" in check(FIXTURE, huge, huge, status=CANNOT_JUDGE).stderr


def test_a_summary_cut_anywhere_never_passes():
    whole = FIXTURE.read_bytes()
    starts = [i + 1 for i, byte in enumerate(whole[:-1]) if byte == ord("\n")]
    for length in {*range(0, len(whole) - 1, 37), *starts, *range(starts[-1], len(whole) - 1)}:
        Path("cut.csv").write_bytes(whole[:length])
        assert "cut.csv" in check(FIXTURE, "cut.csv", status=CANNOT_JUDGE).stderr
    Path("cut.csv").write_bytes(whole[:-1])
    check(FIXTURE, "cut.csv")
    Path("cut.csv").write_bytes(whole[: starts[-1]] + whole)
    assert not mine("cut.csv")["complete"]


def test_an_incomplete_trace_is_saved_only_on_request_and_never_passes():
    whole = record("whole.csv", "encode:10")
    Path("cut.csv").write_text("".join(Path(whole).read_text().splitlines(keepends=True)[:-1]))
    before = Path(save("summary.csv", whole)).read_text()
    assert "no end marker" in check("--save=summary.csv", "cut.csv", status=CANNOT_JUDGE).stderr
    assert Path("summary.csv").read_text() == before

    merged = save(
        "merged.csv", "--keep-incomplete", save("part.csv", "--keep-incomplete", "cut.csv")
    )
    assert "cut.csv has no end marker" in check(whole, merged, status=CANNOT_JUDGE).stderr
    assert (mine(merged)["complete"], mine(merged)["calls"]) == (False, 10)
    check("--save=none.csv", "--keep-incomplete", "cut.csv", "absent.csv", status=CANNOT_JUDGE)
    assert not Path("none.csv").exists()


@pytest.mark.parametrize("target", ["trace.csv", "other.csv", "notes.txt", "summary.csv"])
def test_saving_destroys_no_trace_input_or_foreign_file(target):
    summary = save("summary.csv", record("trace.csv", "encode:10"))
    record("other.csv", "encode:3")
    Path("notes.txt").write_text("summary\n")
    before = Path(target).read_bytes()
    assert target in check("--save", target, summary, "trace.csv", status=CANNOT_JUDGE).stderr
    assert Path(target).read_bytes() == before


def test_a_failed_write_leaves_the_old_baseline_and_nothing_else():
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    before = Path(save("base.csv", FIXTURE)).read_text()
    result = check("--save=base.csv", "--times", FIXTURE, preexec_fn=limit_file_size, status=2)
    assert "base.csv: cannot write" in result.stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"base.csv": before}


def test_saving_keeps_a_link_and_the_mode():
    Path(save("real.csv", FIXTURE)).chmod(0o640)
    os.symlink("real.csv", "link.csv")
    save("link.csv", record("trace.csv", "encode:10"))
    assert mine("real.csv")["calls"] == 10
    assert Path("real.csv").stat().st_mode & 0o777 == 0o640


def test_recording_over_a_summary_does_not_take_it_for_a_trace():
    before = Path(save("baseline.csv", FIXTURE)).read_text()
    record("baseline.csv", "encode:1")
    assert Path("baseline.csv").read_text() == before


def test_no_cell_starts_a_formula_and_labels_come_back_whole():
    label = '=1+1;-2,"x"\n12.0 é'
    odd = edited("function=attend", "function==cmd|x")
    summary = save("summary.csv", odd, record("trace.csv", f"label={label}", "encode:2"))
    for delimiter in ",;":
        for row in csv.reader(io.StringIO(Path(summary).read_text()), delimiter=delimiter):
            assert not any(cell.startswith(tuple("=+-@")) for cell in row)
    assert label in [site["label"] for site in mine(summary)["sites"]]


def test_a_baseline_that_went_through_other_tools_reads_the_same():
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";", quoting=csv.QUOTE_ALL)
    writer.writerows([["Our baseline"], [], ["", *(name.upper() for name in rows(FIXTURE)[0])]])
    for index, row in enumerate(rows(FIXTURE)):
        row |= {"calls": row["calls"] + ",0", "summary": f" {row['summary'].title()} "}
        writer.writerow([index, *row.values()])
    Path("sheet.csv").write_bytes(text.getvalue().encode("utf-16"))
    assert {site["change"] for site in judge("sheet.csv", FIXTURE)["sites"]} == {"unchanged"}


@pytest.mark.parametrize("form", ["text", "csv", "markdown", "html", "folded"])
def test_every_report_of_the_miner_takes_a_summary(form):
    report = run([tool("opscope-mine"), "--format", form, "--report=all", FIXTURE]).stdout
    assert "attend" in report
