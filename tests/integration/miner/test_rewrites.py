"""Waste that is no repeat: each kind is named, and no look-alike is."""

import runpy

import pytest

from check_support import save
from harness import messages, mine, need_python, profile, run, run_unharmed, sites, tool
from host_checks import SCRIPTS, SOURCES, host, marked_line
from sample_inputs import render

FORMULAS = runpy.run_path(str(SCRIPTS / "formulas.py"))
WATCH = {"OPSCOPE_WATCH": 1}


def formulas(*arguments):
    return profile([need_python("numpy"), SCRIPTS / "formulas.py", *arguments])


def kinds(found):
    return {waste["kind"] for site in found for waste in site["waste"]}


@pytest.mark.parametrize("layout", ["C", "F"])
@pytest.mark.parametrize("precision", ["float32", "float64", "complex64", "complex128"])
def test_each_kind_and_no_look_alike(precision, layout):
    report = formulas(precision, layout)
    expected = {name: {name.split()[0]} for name in FORMULAS["WASTEFUL"]}
    expected |= {name: set() for name in FORMULAS["FINE"]}
    assert {name: kinds(sites(report, label=name)) for name in expected} == expected
    assert {target["kind"] for target in report["targets"]} == set().union(*expected.values())


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("order", "C (96 by 1), compute A @ (B @ C)."),
        ("order from the left", "A (1 by 96), B (96 by 96) and C (96 by 96), compute (A @ B) @ C."),
        ("order of four", "D (96 by 2), compute A @ (B @ (C @ D))."),
        ("inverse", "np.linalg.solve(a, b). The last bits may change. That saves nothing if"),
        ("diagonal on the right", "in 5 of 5 calls rhs is diagonal"),
    ],
)
def test_the_advice(name, advice):
    (target,) = formulas("float64", "C", name)["targets"]
    assert advice in target["advice"]


@pytest.mark.parametrize(
    ("kind", "rounds", "share"),
    [
        ("order", 1, 1 - 1 / 64),  # the product goes, and one more gemv comes
        ("inverse", 1, 1),
        ("symmetric", 1, (1 - 1 / 64) / 2),
        ("transposed", 1, 1),
        ("diagonal", 1, 1 - 1 / 128),
        ("order", 20_000, 1 - 1 / 64),
        ("diagonal", 20_000, 1 - 1 / 128),
    ],
)
def test_from_c_whether_once_or_sampled(kind, share, rounds):
    report = profile([host("formulas"), kind, rounds])
    (site,) = (site for site in report["sites"] if site["waste"])
    (waste,) = site["waste"]
    assert (waste["kind"], site["verdict"], site["pattern"]) == (kind, "rewrite", kind)
    assert waste["share"] == pytest.approx(share, abs=1e-9 if rounds == 1 else 0.03)
    assert waste["seconds"] <= site["seconds"] and site["reusable"] == 0


def test_a_large_result_of_small_factors_is_followed_within_the_budget():
    script = (
        "import numpy as np; random = np.random.default_rng(0).random\n"
        "for _ in range(1000): random((500, 2)) @ random((2, 500)) @ random(500)"
    )
    report = profile([need_python("numpy"), "-c", script])
    (site,) = (site for site in report["sites"] if site["waste"])
    (waste,) = site["waste"]
    # The other order has 2,000 multiplications, fewer than the gemv alone, so the gemm all goes.
    assert (waste["kind"], waste["share"]) == ("order", pytest.approx(1, abs=0.01))
    assert site["coverage"] < 0.2


def test_a_batch_saves_time_and_no_flops():
    report = profile([host("formulas"), "batch", 2])
    (target,) = report["targets"]
    assert target["kind"] == "batch" and report["exact_savings"] == 0
    assert 0 < target["seconds"] < report["seconds"]
    assert "depends on an earlier result" in target["condition"]
    assert report["predicted_speedup"] == 1


def test_both_lines_are_named_in_every_report_and_from_a_summary():
    (target,) = profile([host("formulas"), "order", 3])["targets"]
    source = SOURCES / "formulas.c"
    assert target["edit"]["line"] == marked_line(source, "product")
    assert f"formulas.c:{marked_line(source, 'use')}" in target["advice"]
    (saved,) = mine(save("summary.csv", "--times", "trace.csv"))["targets"]
    assert (saved["kind"], saved["advice"]) == ("order", target["advice"])
    for format_name in "text", "markdown", "html", "csv":
        assert "Move the parentheses" in " ".join(render(format_name, "trace.csv").stdout.split())


def watch(reader):
    result = run_unharmed([need_python("numpy"), SCRIPTS / "readers.py", reader], env=WATCH)
    report = mine()
    if any("cannot be watched" in line for line in messages(result)):
        assert kinds(report["sites"]) == set() and "perf_event_open" in report["notes"][0]
        pytest.xfail("this system refuses watchpoints")
    return report


@pytest.mark.parametrize(
    ("reader", "evidence"),
    [
        ("diagonal", "only the diagonal of"),
        ("last row", "only the last row of"),
        ("first column", "only the first column of"),
        ("nothing", "little or nothing of"),
    ],
)
def test_a_result_that_is_hardly_read(reader, evidence):
    report = watch(reader)
    (target,) = report["targets"]
    assert (target["kind"], target["confidence"]) == ("unread", 0.95)
    assert evidence in target["advice"]
    assert (report["predicted_speedup"], report["exact_savings"]) == (1, 0)
    assert "What might help" in run([tool("opscope-mine"), "--report=reuse"]).stdout
    assert mine(save("summary.csv", "trace.csv"))["targets"][0]["advice"] == target["advice"]


@pytest.mark.parametrize(
    "reader", ["all", "in place", "next product", "file", "pool", "new thread", "child", "closing"]
)
def test_a_result_that_is_read_somehow(reader):
    assert watch(reader)["targets"] == []


def test_refused_watchpoints_are_explained_once():
    result = run_unharmed([host("formulas"), "without_watchpoints", 3], env=WATCH)
    warning, closing = messages(result)
    assert "perf_event_paranoid" in warning and "recorded 3" in closing
    assert mine()["complete"]


def test_the_report_suggests_watching_a_costly_product():
    run([tool("opscope-record"), host("formulas"), "without_watchpoints", 2])
    assert "--watch" in run([tool("opscope-mine"), "--report", "reuse"]).stdout
    run([tool("opscope-record"), "--watch", host("formulas"), "without_watchpoints", 2])
    assert "--watch" not in run([tool("opscope-mine"), "--report", "reuse"]).stdout
