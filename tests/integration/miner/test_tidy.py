"""Reading the tidy layout, and exporting to it."""

import csv
import random
from pathlib import Path

import numpy as np
import pytest

from harness import mine, only_site, run, tool, trace_rows
from structure_cases import SIGNALS, operands, record, text_report

HEADER = "run_id,step,backend,dist,M,K,N,numel,site,role,stat,idx,value"
RNG = np.random.default_rng(7)
WEIGHTS = RNG.normal(size=(4, 4))


def sums(matrix):
    return {
        "mean": matrix.mean(),
        "sumsq": (matrix**2).sum(),
        "l1": abs(matrix).sum(),
        "nnz": np.count_nonzero(matrix),
    }


def probed(matrix):
    return sums(matrix) | {"elemsig": matrix.ravel()[:16], "not_ours": 1}


def call_rows(site, step, lhs, rhs=WEIGHTS, stats=probed):
    shape = f"{lhs.shape[0]},{lhs.shape[1]},{rhs.shape[1]}"
    return [
        f"0,{step},cpu,serve,{shape},{matrix.size},{site},{role},{stat},{index},{float(value)!r}"
        for role, matrix in (("lhs", lhs), ("rhs", rhs), ("out", lhs @ rhs))
        for stat, values in stats(matrix).items()
        for index, value in enumerate(np.atleast_1d(values))
    ]


def steps_rows(site, inputs, **options):
    return [row for step, x in enumerate(inputs) for row in call_rows(site, step, x, **options)]


def write(rows, header=HEADER):
    Path("tidy.csv").write_text("\n".join([header, *rows]) + "\n")
    return "tidy.csv"


def mean_distance(vectors):
    pairs = zip(vectors[1:], vectors, strict=False)
    return np.mean([np.linalg.norm(now - before) / np.linalg.norm(now) for now, before in pairs])


POOL = RNG.normal(size=(2, 4, 4))[[0, 1, 1, 0, 1, 0]]
WALK = RNG.normal(size=(4, 4)) + 0.05 * RNG.normal(size=(6, 4, 4)).cumsum(axis=0)


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_pool_and_a_walk_get_approximate_verdicts(shuffled):
    rows = steps_rows("pool", POOL) + steps_rows("walk", WALK)
    if shuffled:
        random.Random(1).shuffle(rows)
    Path("tidy.csv.sites").write_text("site,flops\npool,384\n")
    report = mine(write(rows))
    pool, walk = (only_site(report, site=name, label="serve") for name in ("pool", "walk"))
    assert (pool["flops"], walk["flops"], report["exact_savings"]) == (6 * 384, 6 * 128, 0)
    assert (pool["verdict"], pool["exact"], pool["recur"]) == ("memoize", False, 0.8)
    assert (walk["verdict"], walk["exact"], walk["recur"]) == ("delta", False, 0)
    assert pool["savings"] == pytest.approx(0.75 * 0.8)
    assert pool["drift"] == pytest.approx(mean_distance(POOL))
    assert walk["savings"] == pytest.approx(0.25 * (1 - mean_distance(WALK)))
    assert [operand["stationary"] for operand in walk["operands"].values()] == [False, True, False]
    assert "Hot shapes" in text_report("--report", "all", "tidy.csv")


def test_without_probes_distances_come_from_the_sums():
    (site,) = mine(write(steps_rows("walk", WALK, stats=sums)))["sites"]
    assert site["drift"] == pytest.approx(
        mean_distance([np.array([*sums(x).values()]) for x in WALK])
    )


@pytest.mark.parametrize(("wobble", "stationary"), [(5e-5, True), (2e-4, False)])
def test_stationary_goes_by_the_variation_of_l1(wobble, stationary):
    inputs = [WALK[0] * (1 + sign * wobble) for sign in (1, -1, 1, -1)]
    assert (
        operands(mine(write(steps_rows("a", inputs))), "serve")["lhs"]["stationary"] == stationary
    )


def test_signals_come_from_the_vectors_and_missing_ones_are_null():
    def stats(_):
        return {"nnz": 12, "chan_maxabs": [1, 1, 1, 5], "pos_sumsq": [1, 1, 1, 13], "adj_sumsq": 6}

    lhs = operands(mine(write(call_rows("a", 0, WALK[0], stats=stats))), "serve")["lhs"]
    known = {signal: lhs[signal] for signal in SIGNALS if lhs[signal] is not None}
    expected = {"density": 0.75, "outlier": 2.5, "adj_ratio": 1.5, "pos_cv": 27**0.5 / 4}
    assert known == pytest.approx(expected)
    assert lhs["exploit"] == "positional"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0,0,cpu,d,4,4,4,16,a,mid,l1,0,1", "role"),
        ("0,0,cpu,d,4,4,4,16,a,lhs,l1,0,much", "value"),
        ("0,x,cpu,d,4,4,4,16,a,lhs,l1,0,1", "step"),
        ("0,0,cpu,d,4,4,4,16,a,lhs,hist,32,1", "idx"),
        ("0,0,cpu,d,5,4,4,16,a,lhs,l1,0,1", "line 2"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    path = write(["0,0,cpu,d,4,4,4,16,a,lhs,min,0,1", row])
    result = run([tool("opscope-mine"), path], check=False)
    assert result.returncode == 2
    assert "tidy.csv:3: " in result.stderr and cause in result.stderr


def test_a_missing_column_and_a_bad_sites_file_are_named():
    path = write(["0,0,cpu,d,4,4,4,16,a,lhs,min,1"], HEADER.replace(",idx", ""))
    assert "column idx" in run([tool("opscope-mine"), path], check=False).stderr
    Path("tidy.csv.sites").write_text("site,flops\npool,-1\n")
    result = run([tool("opscope-mine"), write(steps_rows("pool", POOL))], check=False)
    assert result.returncode == 2 and "tidy.csv.sites:2: " in result.stderr


@pytest.mark.parametrize(
    ("listed", "is_noted"), [([], False), (["pool", "walk"], False), (["pool\xa0"], True)]
)
def test_a_misspelled_name_in_the_sites_file_is_noted(listed, is_noted):
    rows = "".join(f"{name},384\n" for name in listed)
    Path("tidy.csv.sites").write_text(f"site,flops\n{rows}", "utf-8")
    notes = mine(write(steps_rows("pool", POOL)))["notes"]
    assert any("names a site that has no rows" in note for note in notes) == is_noted


def test_a_cut_file_is_mined_as_incomplete():
    whole = Path(write(steps_rows("pool", POOL))).read_text()
    Path("tidy.csv").write_text(whole[: whole.rindex(",pool,")])
    report = mine("tidy.csv")
    assert (report["complete"], report["calls"]) == (False, 6)


def test_joined_runs_that_share_a_run_id_are_pointed_out():
    report = mine(write(2 * steps_rows("pool", POOL)))
    assert report["calls"] == 6
    assert any("run_id" in note for note in report["notes"])


def export(*arguments):
    return run([tool("opscope-mine"), "--format", "tidy", "-o", "out.csv", *arguments]).stderr


def rows_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


MODEL = """
    weights = [normal(40, 50).astype("f"), np.round(normal(50, 400)).astype("f")]
    for step in range(7):
        x = (normal(20, 40) * (rng.random((20, 40)) < 0.3)).astype("f")
        for number, w in enumerate(weights):
            label(f"layer{number}")
            x = x @ w
        label("")
        x[0, 0] = np.nan
        x @ x.T
"""


def test_mining_a_full_export_gives_the_same_signals_costs_and_motifs():
    native = record(MODEL, sketch="all")
    assert export() == ""
    assert Path("out.csv").read_text().startswith(HEADER + "\n")
    listed = {row["site"] for row in rows_of("out.csv.sites")}
    assert listed == {row["site"] for row in rows_of("out.csv")}
    again = mine("out.csv")
    assert len(again["sites"]) == 3
    for site in native["sites"]:
        twin = only_site(again, site=site["site"], label=site["label"])
        assert (twin["calls"], twin["flops"]) == (7, site["flops"])
        for role, operand in site["operands"].items():
            for key in (*SIGNALS, "exploit", "strength", "stationary", "nan", "hist"):
                assert twin["operands"][role][key] == pytest.approx(operand[key], rel=1e-6), key
    assert (again["motifs"][0]["length"], again["motifs"][0]["count"]) == (3, 7)
    run([tool("opscope-mine"), "--format", "tidy", "-o", "twice.csv", "out.csv"])
    assert Path("twice.csv").read_text() == Path("out.csv").read_text()


def test_long_vectors_take_several_short_rows_and_are_exported_whole():
    record("x = normal(9000, 3); np.save('x.npy', x); x @ normal(3, 2)", sketch="all")
    assert max(len(row["detail"]) for row in trace_rows()) < 128 * 1024
    assert operands(mine(), "")["lhs"]["sketches"] == 1
    export()
    rows = [row for row in rows_of("out.csv") if (row["role"], row["stat"]) == ("lhs", "pos_sumsq")]
    assert [int(row["idx"]) for row in rows] == list(range(9000))
    energies = (np.load("x.npy") ** 2).sum(axis=1)
    assert [float(row["value"]) for row in rows] == pytest.approx(energies)


def test_a_sparing_export_names_what_it_lacks():
    native = operands(record(MODEL), "layer1")["rhs"]
    warnings = export()
    again = operands(mine("out.csv"), "layer1")["rhs"]
    lacking = {signal for signal in SIGNALS if again[signal] is None}
    assert lacking == {"outlier", "adj_ratio", "pos_cv"}
    assert all(signal in warnings for signal in lacking)
    assert "9 sketched calls of 21" in warnings
    assert again["density"] == pytest.approx(native["density"])
    assert again["stationary"]


def test_a_trace_without_sketches_is_not_exported():
    record(MODEL, sketch="off")
    result = run([tool("opscope-mine"), "--format", "tidy", "-o", "out.csv"], check=False)
    assert result.returncode == 2 and "OPSCOPE_SKETCH" in result.stderr
    assert not Path("out.csv").exists()


def test_labels_stay_text_and_survive_the_round_trip():
    risky = ["=1+1", "@SUM(A1)", "-2", "'=x", "007", "1/2", "a;=b"]
    plain = ["it's", "'tis", 'a,"b"c', "größe", "8bit"]
    controls = {"\t=1": r"\x09=1", "a\nb\x1b[2J\x7f": r"a\x0ab\x1b[2J\x7f"}
    record(
        f"""
        for text in {risky + plain + list(controls)!r}:
            label(text)
            normal(2, 2) @ normal(2, 2)
        """,
        sketch="all",
    )
    export()
    plain += controls.values()
    guarded = ["'" + text for text in risky[:-1]] + ["a;'=b"]
    assert {row["dist"] for row in rows_of("out.csv")} == {*guarded, *plain}
    assert {site["label"] for site in mine("out.csv")["sites"]} == {*risky, *plain}
