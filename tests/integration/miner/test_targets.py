"""Which line the report tells the user to edit, and what it advises."""

import os
import textwrap
import time
from pathlib import Path

import pytest
from pytest import approx

from harness import ROOT, mine, need_python, only_site, program, run, run_shimmed, tool

SOURCE = ROOT / "tests" / "hosts" / "waste.c"


def native(*arguments):
    run_shimmed([program("host_waste"), *arguments])
    return mine()


def python(script, *modules):
    start = "import numpy as np\nrng = np.random.default_rng(0)\n"
    Path("job.py").write_text(start + textwrap.dedent(script))
    run_shimmed([need_python("numpy", *modules), "job.py"])
    return mine()


def marks(report):
    return sorted(target["edit"]["text"].rpartition("line: ")[2] for target in report["targets"])


def test_a_caller_under_which_everything_repeats_is_one_target():
    report = native("encoder", 4)
    (target,) = report["targets"]
    assert marks(report) == ["encoder"]
    assert (
        SOURCE.read_text().splitlines()[target["edit"]["line"] - 1].strip()
        == target["edit"]["text"]
    )
    assert target["advice"] == (
        "The linear algebra inside encode is done about 4 times over for the same inputs. Call it "
        "once, before the loop, unless it also draws random numbers or changes state."
    )
    assert [report["sites"][index]["repeats"] for index in target["sites"]] == [3, 3, 3]


def test_lines_in_a_loop_of_their_own_stay_apart_and_are_not_the_helpers():
    assert marks(native("invariants", 20)) == ["one", "other"]


def test_recursion_is_one_site():
    assert only_site(native("recursion", 10))["calls"] == 2047


def test_python_recursion_is_one_site_but_a_namesake_method_is_not():
    report = python("""
        a = rng.random((8, 8))
        def walk(depth):
            if depth:
                walk(depth - 1)
                walk(depth - 1)
            a @ (a + 1)
        class Layer:
            def forward(self, x):
                return x @ a
        class Model:
            def forward(self, x):
                x = Layer().forward(x)
                return Layer().forward(x)
        walk(10)
        Model().forward(a + 2)
        """)
    assert sorted(site["calls"] for site in report["sites"]) == [1, 1, 2047]


def test_a_library_function_is_named_by_the_users_line():
    report = python(
        """
        from scipy.linalg import expm
        rates = rng.random((40, 40))
        for _ in range(30):
            step = expm(rates)
        """,
        "scipy",
    )
    (target,) = report["targets"]
    assert target["edit"]["text"] == "step = expm(rates)"
    assert target["advice"] == (
        "This line computes the same expm 30 times: move that computation out of the loop."
    )


def test_the_part_of_a_library_call_that_repeats_is_named():
    package = Path("site-packages")
    package.mkdir()
    (package / "speech.py").write_text(
        textwrap.dedent("""
        def encoder(sound):
            hidden = sound @ (sound + 1)
            return hidden @ (sound + 2)
        def transcribe(sound, language):
            state = encoder(sound)
            return state[0] @ (state + language)
        """)
    )
    report = python("""
        import sys
        sys.path.append("site-packages")
        from speech import transcribe
        sound = rng.random((40, 40))
        for language in range(4):
            transcribe(sound, language)
        """)
    (target,) = report["targets"]
    assert target["edit"]["text"] == "transcribe(sound, language)"
    assert target["advice"].startswith("Inside transcribe, encoder repeats earlier work in 75% of")


def test_a_line_that_runs_once_is_not_told_to_leave_a_loop():
    Path("site-packages").mkdir()
    Path("site-packages/search.py").write_text(
        "def fit(x):\n    return [x @ x for _ in range(9)]\n"
    )
    report = python("""
        import sys
        sys.path.append("site-packages")
        from search import fit
        fit(rng.random((40, 40)))
        """)
    (target,) = report["targets"]
    assert target["advice"].startswith("Inside fit (dgemm), 8 of 9 calls repeat")


def test_a_frozen_distribution_is_named():
    report = python(
        """
        from scipy.stats import multivariate_normal
        cov = np.eye(30) + 0.1
        for _ in range(20):
            multivariate_normal.logpdf(rng.random(30), cov=cov)
        """,
        "scipy",
    )
    assert any("frozen distribution" in target["advice"] for target in report["targets"])


def test_workers_join_the_users_line_and_the_pipelines_switch_is_named():
    report = python(
        """
        from sklearn.decomposition import PCA
        from sklearn.linear_model import RidgeClassifier
        from sklearn.model_selection import GridSearchCV
        from sklearn.pipeline import make_pipeline
        x = rng.random((90, 30))
        model = make_pipeline(PCA(5, svd_solver="full"), RidgeClassifier())
        search = GridSearchCV(model, {"ridgeclassifier__alpha": range(1, 7)}, cv=2, n_jobs=2)
        search.fit(x, x[:, 0] > 0.5)
        """,
        "sklearn",
    )
    assert {target["edit"]["text"] for target in report["targets"]} == {
        "search.fit(x, x[:, 0] > 0.5)"
    }
    assert any("Pipeline(memory=" in target["advice"] for target in report["targets"])


@pytest.mark.parametrize("product", ["rows @ w", "w @ rows.T"])
def test_equal_rows_or_columns_within_a_call(product):
    report = python(f"""
        w = rng.random((64, 64))
        for _ in range(20):
            rows = rng.permutation(np.repeat(rng.random((5, 64)), 10, 0))
            {product}
        """)
    site = only_site(report)
    (waste,) = site["waste"]
    assert (waste["kind"], waste["share"], site["reusable"]) == ("duplicate-rows", approx(0.9), 0)
    assert report["targets"][0]["kind"] == "duplicate-rows"
    run([tool("opscope-check"), "--save", "summary.csv", "trace.csv"])
    assert only_site(mine("summary.csv"))["waste"][0]["share"] == approx(0.9)


def test_zeros_are_neither_equal_rows_nor_a_reason_for_a_kv_cache():
    report = python("""
        w, past = rng.random((64, 64)), rng.random((40, 64))
        for step in range(2, 40):
            np.vstack([rng.random((1, 64)), np.zeros((9, 64))]) @ w
            past[:step] @ np.zeros(64)
        """)
    assert report["targets"] == []


def test_structure_advice_fits():
    report = python("""
        spiky = rng.normal(size=(128, 128))
        spiky[:, 3] *= 300
        w = rng.normal(size=(128, 128))
        for kind in (np.float32, np.float64, np.complex64):
            spiky.astype(kind) @ rng.normal(size=(128, 128)).astype(kind)
        for _ in range(9):
            np.maximum(rng.normal(0.3, size=(128, 128)), 0).astype("f") @ w.astype("f")
            w @ (w + 1)
        """)
    lhs = {(s["routine"], s["calls"]): s["operands"]["lhs"] for s in report["sites"]}
    assert [lhs[name, 1]["exploit"] for name in ("sgemm", "dgemm", "cgemm")] == [
        "outliers",
        "dense",
        "dense",
    ]
    assert lhs["sgemm", 9]["exploit"] == "dense"
    assert not lhs["dgemm", 9]["prepack"]
    text = run([tool("opscope-mine"), "--report", "structure"]).stdout
    assert ["sgemm" in line for line in text.splitlines() if "prepack" in line] == [True]


REPEATING = """
    a = rng.random((8, 8))
    for _ in range(5):
        a @ (a + 1)  # <script>|`x`
    """


def test_a_source_that_changed_since_is_not_quoted():
    assert python(REPEATING)["targets"][0]["edit"]["text"].startswith("a @ (a + 1)")
    os.utime("job.py", (time.time() + 5,) * 2)
    assert mine()["targets"][0]["edit"]["text"] is None


@pytest.mark.parametrize(
    ("format_name", "quoted"),
    [("text", "<script>|`x`"), ("markdown", "<script>\\|`x`"), ("html", "&#60;script&#62;|`x`")],
)
def test_each_format_leads_with_the_edits_and_keeps_their_text(format_name, quoted):
    python(REPEATING)
    text = run([tool("opscope-mine"), "--report=reuse", "--format", format_name]).stdout
    assert text.index("Edits that save most") < text.index(quoted) < text.index("Exact savings")


def test_templates_and_cython_names_are_shortened():
    native("invariants", 3)
    trace = Path("trace.csv").read_text()
    for function, shown in [
        ("la::Product<la::Matrix<float%2C3>%2Cint>::run<true>", "la::Product<>::run<> waste.c"),
        ("__pyx_pw_7sklearn_5utils_12_cython_blas_5_gemm", "_gemm waste.c"),
        ("__pyx_fuse_1__pyx_f_7sklearn_7cluster_14_k_means_lloyd__update", "_update waste.c"),
    ]:
        Path("named.csv").write_text(
            trace.replace("function=times_weights", f"function={function}")
        )
        assert mine("named.csv")["sites"][0]["site"].startswith(shown)
