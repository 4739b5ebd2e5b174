"""Repeats, drift and sites that are known by construction."""

import itertools
import re
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import workloads
from pytest import approx

from harness import (
    ROOT,
    mine,
    need_command,
    need_python,
    only_site,
    profile,
    program,
    run,
    trace_rows,
)
from workload_runs import record, site_of

KNOWN = program("known_answers")
SOURCE = ROOT / "tests" / "hosts" / "known_answers.c"


def line_of(text):
    lines = SOURCE.read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def test_four_inputs_in_twenty_calls_give_sixteen_repeats():
    report = record("pool", compare=True)
    site = only_site(report)
    assert (site["calls"], site["flops"]) == (20, 20 * 2 * 32 * 48 * 40)
    assert (site["repeats"], site["verdict"], site["exact"]) == (16, "memoize", True)
    assert site["recur"] == approx(16 / 19)
    assert site["reusable"] == site["savings"] == report["exact_savings"] == approx(0.8)
    assert (site["cache_results"], site["cache_bytes"]) == (4, 4 * 32 * 40 * 4)
    assert site["advice"].startswith("Cache 4 results in 20 KiB")
    assert 0 < site["seconds_saved"] < site["seconds"]
    assert (report["approximate_savings"], report["complete"], site["coverage"]) == (0, True, 1)


@pytest.mark.parametrize("trans", ["NN", "NT", "TN", "TT"])
@pytest.mark.parametrize(
    "spelling",
    [
        {"layout": "row", "dtype": "float32", "beta": 0},
        {"layout": "col", "dtype": "float64", "beta": 1},
        {"fortran": True, "dtype": "float32", "beta": 1},
        {"fortran": True, "dtype": "float64", "beta": 0},
    ],
)
def test_address_padding_and_old_result_do_not_matter(spelling, trans):
    assert site_of("pool", trans=trans, pad=5, compare=True, **spelling)["repeats"] == 16


def test_an_unchanging_product_is_to_be_hoisted():
    site = site_of("pool", inputs=1)
    assert (site["repeats"], site["pattern"], site["drift"]) == (19, "loop-invariant", 0)
    assert site["advice"].startswith("Hoist it out of the loop")


def test_a_fixed_lhs_with_changing_rhs_never_repeats():
    site = site_of("fresh", mirrored=True)
    assert (site["repeats"], site["recur"], site["verdict"]) == (0, 0, "none")


@pytest.mark.parametrize(("layout", "trans"), [("row", "NT"), ("col", "NN"), ("col", "TN")])
def test_one_changed_element_is_no_repeat(layout, trans):
    site = site_of("one_element", layout=layout, trans=trans, pad=3)
    assert (site["calls"], site["repeats"]) == (41, 0)


@pytest.mark.parametrize("options", [{}, {"mirrored": True, "dtype": "float64"}, {"layers": 5}])
def test_a_random_walk_is_approximate_delta(options):
    report = record("walk", **options)
    inputs = [lhs for lhs, _ in workloads.walk(layers=options.get("layers", 1))]
    pairs = zip(inputs[options.get("layers", 1) :], inputs, strict=False)
    true_drift = np.mean([np.linalg.norm(now - old) / np.linalg.norm(now) for now, old in pairs])
    site = only_site(report)
    assert (site["verdict"], site["exact"], site["repeats"]) == ("delta", False, 0)
    assert site["drift"] == approx(true_drift, rel=0.25)
    assert report["approximate_savings"] == approx(1 - site["drift"])
    assert report["exact_savings"] == report["seconds_saved"] == 0


def test_fresh_inputs_give_nothing():
    site = site_of("fresh")
    assert (site["verdict"], site["savings"], site["advice"]) == ("none", 0, None)
    assert site["drift"] == approx(2**0.5, rel=0.25)


def test_near_repeats_follow_the_tolerance():
    site = site_of("jitter", noise=1e-4)
    assert (site["repeats"], site["verdict"], site["exact"]) == (0, "memoize", False)
    assert site["recur"] == site["savings"] == approx(36 / 39)
    assert only_site(mine("--tolerance", "1e-5"))["recur"] == 0


def test_a_slow_walk_does_not_chain_into_one_match():
    # An anchor is left behind after about (1e-3 / 5e-4)^2 = 4 steps.
    assert 0.6 < site_of("walk", calls=400, step=5e-4)["recur"] < 0.85


def test_an_edit_that_samples_miss_is_no_near_repeat():
    site = site_of("edited", m=200, k=200, changed=1, calls=5, env={"OPSCOPE_DETAIL": "full"})
    assert site["recur"] == 0
    assert site["drift"] is None or site["drift"] > 0


def test_two_callers_of_one_helper_are_two_sites():
    report = profile([KNOWN, "two-callers", 7])
    helper = f"multiply known_answers.c:{line_of('cblas_sgemm(')}"
    names = {
        caller: f"{helper} < {caller} known_answers.c:{line_of(f'line: {caller}')}"
        for caller in ("encode", "decode")
    }
    encode, decode = (only_site(report, site=name) for name in names.values())
    assert (encode["calls"], encode["repeats"], decode["calls"], decode["repeats"]) == (7, 0, 5, 5)
    assert [frame["function"] for frame in decode["stack"]] == ["multiply", "decode", "main"]
    assert Path(decode["stack"][0]["file"]) == SOURCE
    assert decode["stack"][0]["module"] == "known_answers"
    assert (decode["pattern"], decode["computed_at"]) == ("duplicate", names["encode"])

    in_trace = Counter()
    for row in trace_rows():
        in_trace[row["site"].partition(" < main")[0]] += int(row["calls"])
    assert +in_trace == {names["encode"]: 7, names["decode"]: 5}
    merged = only_site(mine("--depth", 1))
    assert (merged["site"], merged["calls"], merged["repeats"]) == (helper, 12, 5)


def test_a_product_repeats_across_threads():
    report = profile([KNOWN, "two-threads", 6])
    assert sorted(site["repeats"] for site in report["sites"]) == [0, 6]


def test_frames_of_varying_size_keep_their_callers_apart():
    report = profile([KNOWN, "alloca", 500])
    assert [site["calls"] for site in report["sites"]] == [500] * 3


def test_a_stripped_program_gets_module_and_offset():
    shutil.copy(KNOWN, "bare")
    run([need_command("strip", "binutils"), "bare"])
    report = profile(["./bare", "two-callers"])
    assert len(report["sites"]) == 2
    for site in report["sites"]:
        assert re.fullmatch(r"bare\+0x[0-9a-f]+ < bare\+0x[0-9a-f]+", site["site"])
        offset = hex(site["stack"][0]["offset"])
        assert run(["addr2line", "-f", "-e", KNOWN, offset]).stdout.startswith("multiply")


def test_separate_debug_information_is_found():
    objcopy = need_command("objcopy", "binutils")
    run([objcopy, "--only-keep-debug", KNOWN, "app.debug"])
    run([objcopy, "--strip-all", "--add-gnu-debuglink=app.debug", KNOWN, "app"])
    site = profile(["./app", "fresh"])["sites"][0]
    assert site["site"] == f"multiply known_answers.c:{line_of('cblas_sgemm(')}"


def test_numpy_repeats_a_float32_product():
    Path("repeat.py").write_text(
        "import numpy as np\n"
        "a, b = np.random.default_rng(0).normal(size=(2, 50, 50)).astype('float32')\n"
        "print(sum((a @ b).sum() for _ in range(12)))\n"
    )
    site = only_site(profile([need_python("numpy"), "repeat.py"]))
    assert (site["site"], site["routine"], site["repeats"]) == ("repeat.py:3", "sgemm", 11)


def test_summing_the_trace_by_site_gives_the_reports_totals():
    report = profile([KNOWN, "twice", 30_000])
    rows = sorted((row for row in trace_rows() if row["site"]), key=lambda row: row["site"])
    sums = [
        np.sum([(int(row["calls"]), int(row["flops"])) for row in group], axis=0).tolist()
        for _, group in itertools.groupby(rows, lambda row: row["site"])
    ]
    assert sums == [[site["calls"], site["flops"]] for site in report["sites"]]
    assert sums == [[30_000, 30_000 * 128]] * 2
