"""Operand sketches against numpy, the rules for exploits, and stationary operands."""

import json

import numpy as np
import pytest

from harness import mine, only_site, trace_rows
from structure_cases import operands, record, text_report


def sketches(role=None):
    """The trace's sketches, each a dictionary of its detail and its row's sequence."""
    found = [
        dict(pair.split("=") for pair in row["detail"].split()) | {"sequence": row["sequence"]}
        for row in trace_rows()
        if row["kind"] == "sketch"
    ]
    return [sketch for sketch in found if role in (None, sketch["role"])]


def expected_sketch(matrix):
    matrix = matrix.astype(np.result_type(matrix, np.float64))
    values = np.where(matrix.real < 0, -1, 1) * abs(matrix)
    peaks = abs(matrix).max(axis=0)
    energies = (abs(matrix) ** 2).sum(axis=1)
    steps = (abs(np.diff(matrix, axis=0)) ** 2).sum(axis=1)
    return {
        "min": values.min(),
        "max": values.max(),
        "mean": values.mean(),
        "l1": abs(values).sum(),
        "sumsq": energies.sum(),
        "nnz": np.count_nonzero(matrix),
        "kurtosis": ((values - values.mean()) ** 4).mean() / values.var() ** 2,
        "distinct": min(len(np.unique(matrix)), 1024),
        "hist": np.histogram(values, 32, (-peaks.max(), peaks.max()))[0],
        "chan_maxabs": peaks,
        "pos_sumsq": energies,
        "adj_sumsq": steps,
        "outlier": peaks.max() / peaks.mean(),
        "pos_cv": energies.std() / energies.mean(),
        "adj_ratio": steps.mean() / energies.mean(),
    }


def assert_sketch_of(sketch, matrix):
    for key, expected in expected_sketch(matrix).items():
        found = [float(number) for number in sketch[key].split("|")]
        assert found == pytest.approx(np.atleast_1d(expected), rel=1e-6), key


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128"])
def test_every_statistic_matches_numpy(dtype):
    record(
        f"""
        def draw(*shape):
            parts = normal(*shape) + (1j * normal(*shape) if "complex" in "{dtype}" else 0.5)
            return (parts * (normal(*shape) < 1)).astype("{dtype}")
        lhs, rhs = draw(150, 140)[:, :130], draw(21, 130).T
        np.savez("operands.npz", lhs=lhs, rhs=rhs, out=lhs @ rhs)
        """,
        sketch="all",
    )
    with np.load("operands.npz") as saved:
        for role in ("lhs", "rhs", "out"):
            (sketch,) = sketches(role)
            assert_sketch_of(sketch, saved[role])


def test_a_factor_is_sketched_before_trmm_overwrites_it_and_without_unread_elements():
    record(
        """
        a, b = normal(20, 20), normal(20, 30)
        triangle, before = np.triu(a, 1) + np.eye(20), b.copy()
        a[np.tril_indices(20)] = np.nan
        blas.cblas_dtrmm(ROW_MAJOR, LEFT, UPPER, NO_TRANS, UNIT, 20, 30, ctypes.c_double(1),
                         address(a), 20, address(b), 30)
        np.savez("operands.npz", lhs=triangle, rhs=before, out=b)
        """,
        sketch="all",
    )
    with np.load("operands.npz") as saved:
        for sketch, role in zip(sketches(), ("lhs", "rhs", "out"), strict=True):
            assert sketch["nan"] == "0"
            assert_sketch_of(sketch, saved[role])


def test_rank_is_that_of_the_construction():
    report = record("""
        def of_rank(rank, rows, columns):
            return np.einsum("ir,rj->ij", normal(rows, rank), normal(rank, columns))
        cases = {
            "1": of_rank(1, 64, 64).astype("f"),
            "8": of_rank(8, 500, 300).astype("f"),
            "20": of_rank(20, 40, 90),
            "faint noise": of_rank(3, 64, 64) + 1e-6 * normal(64, 64),
            "loud noise": of_rank(3, 16, 64) + 0.1 * normal(16, 64),
            "complex": of_rank(2, 40, 40) + 1j * of_rank(3, 40, 40),
            "huge": 1e200 * of_rank(4, 32, 32),
            "identity": np.eye(300),
            "narrow": normal(15, 64),
        }
        for name, lhs in cases.items():
            label(name)
            lhs @ np.ones((lhs.shape[1], 2), lhs.dtype)
    """)
    ranks = {
        site["label"]: (site["operands"]["lhs"]["rank"], site["operands"]["lhs"]["rank_side"])
        for site in report["sites"]
    }
    assert ranks == {
        **{"1": (1, 32), "8": (8, 32), "20": (20, 32), "faint noise": (3, 32)},
        **{"loud noise": (16, 16), "complex": (5, 32), "huge": (4, 32), "identity": (32, 32)},
        "narrow": (None, None),
    }


STRUCTURED = """
    rows, columns, order = {}
    noise = normal(rows, columns)
    channel = noise.copy()
    channel[:, columns * 2 // 3] *= 30
    cases = dict(
        dense=noise,
        sparse=noise * (rng.random(noise.shape) < 0.2),
        low_rank=np.einsum("ir,rj->ij", normal(rows, 6), normal(6, columns)),
        outliers=channel,
        lut=rng.integers(-20, 20, noise.shape),
        coherent_rows=normal(1, columns) + 0.2 * noise,
        positional=rng.uniform(-1, 1, noise.shape) * rng.choice([1, 0.3, 0.3], (rows, 1)),
    )
    for name, lhs in cases.items():
        label(name.replace("_", "-"))
        np.array(lhs, "f", order=order) @ normal(columns, 2).astype("f")
"""


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(96, 80), (400, 3000), (5000, 40)])
def test_each_exploit_is_recognised_whole_and_from_a_sample(shape, order):
    report = record(STRUCTURED.format((*shape, order)))
    assert len(report["sites"]) == 7
    for site in report["sites"]:
        assert site["operands"]["lhs"]["exploit"] == site["label"]
    assert all(int(sketch["seen"]) <= 16384 and "pos_sumsq" not in sketch for sketch in sketches())
    assert operands(report, "sparse")["lhs"]["density"] == pytest.approx(0.2, abs=0.02)


def test_the_ranking_goes_by_cost_share_times_strength():
    report = record(STRUCTURED.format((96, 80, "C")))
    strengths = {
        "dense": lambda _: 0,
        "sparse": lambda signals: 1 - signals["density"],
        "low-rank": lambda _: 1 - 6 / 32,
        "outliers": lambda signals: signals["outlier"] / 30,
        "lut": lambda signals: signals["hist_top"],
        "coherent-rows": lambda signals: 1 - signals["adj_ratio"],
        "positional": lambda signals: signals["pos_cv"] / 3,
    }
    expected = {name: rule(operands(report, name)["lhs"]) / 7 for name, rule in strengths.items()}
    del expected["dense"]
    ranked = [entry for entry in report["structure"] if entry["operand"] == "lhs"]
    assert {entry["label"]: entry["score"] for entry in ranked} == pytest.approx(expected)
    assert [entry["label"] for entry in ranked] == sorted(expected, key=expected.get, reverse=True)

    text = text_report("--report", "structure")
    table, ranking = text.split("Specialised kernels")
    assert sum(line.split()[:1] == ["lhs"] for line in table.splitlines()) == 7
    assert "lhs: positional" in ranking
    reuse, brief = text_report("--report", "reuse").split("Specialised kernels")
    assert "Nothing to reuse" in reuse
    assert "  3." in brief and "  4." not in brief
    assert "6/32" in text_report("--site", "low-rank")


def test_nan_and_inf_are_counted_and_poison_nothing():
    report = record("""
        lhs = normal(64, 64) * (rng.random((64, 64)) < 0.1)
        lhs[3, :3], lhs[9, 5], lhs[10, 5] = np.nan, np.inf, -np.inf
        np.save("lhs.npy", lhs)
        lhs @ normal(64, 64)
    """)
    matrix = np.load("lhs.npy")
    finite = matrix[np.isfinite(matrix)]
    lhs = operands(report, "")["lhs"]
    assert (lhs["nan"], lhs["inf"], lhs["exploit"]) == (3, 2, "sparse")
    assert lhs["density"] == np.count_nonzero(matrix) / matrix.size
    assert lhs["max_abs"] == pytest.approx(abs(finite).max())
    assert lhs["kurtosis"] == pytest.approx(
        np.mean((finite - finite.mean()) ** 4) / finite.var() ** 2
    )
    assert None not in (lhs["outlier"], lhs["pos_cv"], lhs["adj_ratio"], lhs["rank"])
    assert sum(lhs["hist"]) == pytest.approx(1)
    json.dumps(report, allow_nan=False)
    assert "3 NaN and 2 Inf" in text_report("--report", "reuse")


LOOP = """
    weights = normal(8, 8)
    for _ in range(130):
        normal(4, 8) @ weights
"""


def test_auto_sketches_ever_more_rarely_and_only_what_changed():
    record(LOOP)
    assert [int(sketch["sequence"]) for sketch in sketches("out")] == [1, 2, 5, 14, 41, 122]
    assert (len(sketches("lhs")), len(sketches("rhs"))) == (6, 1)


@pytest.mark.parametrize(
    ("sketch", "detail", "count"),
    [("off", "full", 0), ("auto", "counts", 0), ("all", "counts", 130), ("all", "auto", 130)],
)
def test_settings_choose_the_sketched_calls(sketch, detail, count):
    rhs = operands(record(LOOP, sketch=sketch, detail=detail), "")["rhs"]
    assert len(sketches()) == 3 * count
    assert rhs["density"] == (1 if count else None)
    assert rhs["exploit"] == ("dense" if count else None)
    assert rhs["stationary"] == (None if detail == "counts" else True)
    assert ("no sketches" in text_report("--report", "structure")) == (count == 0)


def test_versions_tell_stationary_cycling_and_drifting_operands_apart():
    report = record("""
        layers = [normal(6, 6) for _ in range(5)]
        for step in range(1100):
            label("fixed")
            normal(2, 6) @ layers[0]
            label("layers")
            normal(2, 6) @ layers[step % 5]
            label("training")
            normal(2, 6) @ (layers[step % 5] + step // 100)
        label("once")
        normal(2, 6) @ layers[0]
    """)
    found = {
        site["label"]: [
            site["operands"]["rhs"][key] for key in ("versions", "stationary", "prepack")
        ]
        for site in report["sites"]
    }
    assert found == {
        "fixed": [1, True, True],
        "layers": [5, False, True],
        "training": [55, False, False],
        "once": [1, False, False],
    }
    assert operands(report, "fixed")["lhs"]["versions"] == 1024
    stationary, drifting = text_report("--report", "structure").split("Drifting operands")
    assert "rhs is stationary: prepack" in stationary
    assert "rhs cycles through 5 versions: prepack" in stationary
    assert "rhs drifts: 55 versions" in drifting


def test_shapes_add_up_across_sites_and_meet_the_ridge():
    report = record("""
        square, vector = normal(256, 256), normal(256)
        label("one")
        square @ normal(256, 256)
        label("two")
        square @ normal(256, 256)
        label("vectors")
        for _ in range(3):
            square @ vector
    """)
    large, small = report["shapes"]
    keys = ("routine", "m", "k", "n", "calls", "flops", "bound")
    assert [large[key] for key in keys] == ["dgemm", 256, 256, 256, 2, 4 * 256**3, "compute"]
    assert [small[key] for key in keys] == ["dgemv", 256, 256, 1, 3, 6 * 256**2, "memory"]
    assert large["intensity"] == pytest.approx(2 * 256**3 / (3 * 256**2 * 8))
    assert small["seconds"] == pytest.approx(only_site(report, label="vectors")["seconds"])
    assert large["gflops"] == pytest.approx(large["flops"] / large["seconds"] / 1e9)
    assert [shape["bound"] for shape in mine("--ridge", "22")["shapes"]] == ["memory", "memory"]
    assert [shape["calls"] for shape in mine("--site", "two")["shapes"]] == [1]
    assert "ridge of 10" in text_report("--report", "shapes")
    assert "ridge of 22" in text_report("--report", "all", "--ridge", "22")
