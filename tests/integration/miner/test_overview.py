"""The default report says where the time went and what to change, and claims nothing false."""

import os
import re
import textwrap
from pathlib import Path

import pytest
from pytest import approx

from harness import ROOT, mine, need_python, program, run, run_shimmed, tool, trace_rows
from sample_inputs import Site, csv_text, write_clocked_trace, write_trace


def report(*arguments):
    return run([tool("opscope"), "mine", *arguments]).stdout


def python(script, **env):
    start = "import numpy as np\nrng = np.random.default_rng(0)\n"
    Path("job.py").write_text(start + textwrap.dedent(script))
    run_shimmed([need_python("numpy", "scipy"), "job.py"], env=env)
    return mine()


def test_the_three_parts_give_shares_of_the_run():
    write_clocked_trace("trace.csv", [(0, 10, 6, 0)])
    verdict, times, edits = report().split("\n\nW")
    assert verdict == "The program ran for 10 s. It could run about 2.2 times as fast."
    assert re.search(r"60% .* sgemm +\d+ x \d+ x \d+ +10 +6 s", times)
    assert re.search(r"40% +the rest +4 s", times)
    assert edits.count("saves 5.4 s, 54% of the run") == 1
    assert mine()["possible_speedup"] == approx(1 / 0.46)


@pytest.mark.parametrize(("in_calls", "is_shown"), [(0.12, True), (0.1, False)])
def test_an_edit_shows_from_one_percent_on(in_calls, is_shown):
    write_clocked_trace("trace.csv", [(0, 10, in_calls, 0)])
    text = report()
    assert ("What to change" in text) == is_shown
    assert ("Nothing here is worth changing" in text) != is_shown
    assert "Edits that save most" in report("--report=reuse")


def test_many_sites_fit_one_screen():
    write_trace([Site([f"f{i}"], rows=8 + i) for i in range(40)])
    text = report()
    assert len(text.splitlines()) <= 36 and "<0.1%" not in text
    assert len(re.findall(r"(?m)^ +\d+\. ", report("--top=40"))) > 30


@pytest.mark.parametrize("name", ["trace-1.0.csv", "summary-1.0.csv", "summary-1.1.csv"])
def test_an_input_without_clocks_is_ranked_by_flops(name):
    text = report(ROOT / "tests/fixtures" / name)
    assert "of the FLOPs can be saved." in text and "Where the FLOPs went" in text


@pytest.mark.parametrize(
    ("name", "start"),
    [("r.html", "<!doctype"), ("R.HTM", "<!doctype"), ("r.md", "## "), ("r.json", "{")]
    + [("r.csv", "site,"), ("r.txt", "The program"), ("html", "The program")],
)
def test_the_extension_picks_the_format_unless_one_is_named(name, start):
    write_clocked_trace("trace.csv", [(0, 10, 6, 0)])
    report("-o", name)
    assert Path(name).read_text().startswith(start)
    report("-o", name, "--format=markdown")
    assert Path(name).read_text().startswith("## ")


def test_a_random_draw_is_never_to_be_moved():
    found = python("""
        cov = np.cov(rng.random((60, 200)))
        for _ in range(20):
            rng.multivariate_normal(np.zeros(60), cov)
    """)
    (target,) = found["targets"]
    assert "out of the loop" not in target["advice"] and "size=N" in target["advice"]
    assert "a mean of zero" in target["advice"] and target["changes"] == "equivalent"


def test_a_product_that_is_added_up_must_stay_and_is_not_promised_to_the_cache():
    script = """
        from scipy.linalg.blas import dgemm
        a, b, c = (np.asfortranarray(rng.random((200, 200))) for _ in range(3))
        for _ in range(40):
            dgemm(1.0, a, b, 1.0, c, overwrite_c={})
    """
    (added,) = python(script.format(True))["targets"]
    assert "it must stay" in added["advice"] and added["cache_command"] is None
    (same,) = python(script.format(False))["targets"]
    assert same["cache_command"] == "opscope-run"


def test_an_iteration_that_has_converged_must_stay_in_its_loop():
    (target,) = python("""
        a, v = rng.random((300, 300)), np.ones(300)
        for _ in range(200):
            v = np.round(a @ v / 300 + 1, 3)
    """)["targets"]
    assert target["kind"] == "recurring" and "must stay in the loop" in target["advice"]


def test_an_invariant_of_an_inner_loop_moves_only_out_of_that():
    (target,) = python("""
        for _ in range(4):
            a = rng.random((100, 100))
            for _ in range(10):
                a @ a
    """)["targets"]
    assert target["kind"] == "loop-invariant"
    assert "10 times in a row: move that computation to where its operands" in target["advice"]


@pytest.mark.parametrize(("matrix", "is_once"), [("a", True), ("a * (1 + i % 2 * i)", False)])
def test_a_matrix_is_factored_once_only_if_there_is_no_other(matrix, is_once):
    (target,) = python(f"""
        a = rng.random((60, 60))
        for i in range(20):
            np.linalg.solve({matrix}, rng.random(60))
    """)["targets"]
    assert ("Factor it once" in target["advice"]) == is_once


def test_a_matrix_that_two_calls_need_is_shared_and_not_hoisted():
    (target,) = python("""
        for _ in range(20):
            a = rng.random((200, 200))
            np.linalg.slogdet(a)
            np.linalg.solve(a, a[0])
    """)["targets"]
    assert "Share the factors" in target["advice"] and target["cache_command"] is None


@pytest.mark.parametrize(("elsewhere", "is_sure"), [("", False), ("lu_factor(a + 1)", True)])
def test_a_saving_must_be_worth_the_package_that_it_needs(elsewhere, is_sure):
    """Systems this small take microseconds, and the cache passes over them."""
    (target,) = python(f"""
        a = rng.random((8, 8))
        for _ in range(20):
            np.linalg.solve(a, rng.random(8))
        from scipy.linalg import lu_factor
        {elsewhere}
    """)["targets"]
    assert (target["condition"] is None) == is_sure
    assert ("Loading scipy.linalg" in target["advice"]) != is_sure


@pytest.mark.parametrize(("noise", "kinds"), [(0, ["transposed"]), (1e-13, [])])
def test_a_transpose_that_rests_on_symmetry_must_be_exact(noise, kinds):
    """Small whole numbers give the same bits in any order of summing."""
    found = python(f"""
        for _ in range(10):
            p, h = (rng.integers(1, 9, (rows, 64)).astype(float) for rows in (64, 40))
            p = p + p.T + {noise} * rng.random((64, 64))
            h @ p
            p @ h.T
    """)
    assert [target["kind"] for target in found["targets"]] == kinds


def test_a_conjugate_is_not_advised_away():
    (target,) = python("""
        for _ in range(5):
            c = rng.random((100, 100)) + 1j * rng.random((100, 100))
            c @ c.conj().T
    """)["targets"]
    assert "herk" in target["advice"] and "a @ a.T" not in target["advice"]


def test_a_diagonal_factor_comes_before_its_rows():
    diagonal, rows = python("""
        d, b = rng.random(400), rng.random((400, 100))
        for i in range(4):
            d[:100] += 1
            np.diag(d) @ b
    """)["targets"]
    assert (diagonal["kind"], rows["kind"], rows["seconds"]) == ("diagonal", "overlap", 0)
    assert rows["cache_command"] is None


def test_a_product_made_just_twice_is_not_promised_to_the_cache():
    """It keeps a result when that comes a second time, which is too late."""
    (target,) = python("""
        for _ in range(10):
            a, b = rng.random((2, 100, 100))
            a @ b
            a @ b
    """)["targets"]
    assert target["kind"] == "duplicate" and target["cache_command"] is None


@pytest.mark.parametrize(("row_ns", "is_promised"), [(1900, False), (2100, True)])
def test_rows_are_promised_to_the_cache_only_where_it_looks_for_them(row_ns, is_promised):
    python("""
        series, weights = rng.random((1100, 64)), rng.random((64, 64))
        for start in range(0, 100, 10):
            series[start : start + 1000] @ weights
    """)
    rows = trace_rows()
    for row in rows:
        if row["kind"] in ("call", "count"):
            row["ns"] = int(row["calls"]) * 1000 * row_ns
    Path("trace.csv").write_text(csv_text([rows[0].keys(), *(row.values() for row in rows)]))
    (target,) = mine()["targets"]
    assert target["kind"] == "overlap"
    assert ("--allow-rounding" in (target["cache_command"] or "")) == is_promised


def test_an_inverse_that_other_code_may_need_is_listed_apart():
    found = python("""
        for _ in range(20):
            inverse = np.linalg.solve(rng.random((300, 300)), np.eye(300))
            inverse @ rng.random(300)
    """)
    (target,) = found["targets"]
    assert (target["kind"], target["changes"]) == ("inverse", "rounding")
    assert "other code reads the inverse" in target["condition"]
    assert found["predicted_speedup"] == 1
    assert found["possible_speedup"] == approx(1 / (1 - target["program_share"]))
    text = report()
    assert "What might help" in text and "What to change" not in text


def test_a_librarys_own_formula_is_no_edit_of_the_users():
    Path("site-packages").mkdir()
    Path("site-packages/scaling.py").write_text(
        "import numpy as np\ndef scale(d, b): return np.diag(d) @ b\n"
    )
    found = python("""
        import sys; sys.path.insert(0, "site-packages")
        from scaling import scale
        for _ in range(10):
            scale(rng.random(100), rng.random((100, 100)))
            np.diag(rng.random(100)) @ rng.random((100, 100))
    """)
    own, librarys = found["targets"]
    assert own["condition"] is None and "Scale the other" in own["advice"]
    assert "library" in librarys["condition"] and "Scale the other" not in librarys["advice"]


def test_small_differences_are_only_pointed_to():
    found = python("""
        a = rng.random((200, 200)); a += a.T
        for i in range(60):
            np.linalg.eigh(a * (1 + 1e-7 * i))
    """)
    assert found["approximate_savings"] > 0.5
    text = report()
    assert "nearest" not in text and text.count("--report reuse") == 1


def test_random_data_has_no_structure_and_a_result_gets_no_advice():
    found = python(
        """
        import ctypes
        for case in range(150):
            ctypes.CDLL(None).opscope_label(str(case).encode())
            m, k, n = np.exp(rng.uniform(0.7, 6.5, 3)).astype(int)
            draw = [rng.random, rng.standard_normal, lambda size: rng.normal(5, 1, size)][case % 3]
            for _ in range(4):
                draw((m, k)).astype("f") @ draw((k, n)).astype("f")
        """,
        OPSCOPE_SKETCH="all",
    )
    assert "low-rank" in {site["operands"]["out"]["exploit"] for site in found["sites"]}
    assert [(s["label"], s["operand"], s["exploit"]) for s in found["structure"]] == []


@pytest.mark.parametrize("case", ["diagonal", "symmetric", "batch", "order", "inverse"])
def test_compiled_code_gets_no_advice_for_python(case):
    run_shimmed([program("host_formulas"), case, 2])
    assert mine()["targets"]
    assert not re.search(r"np\.|numpy|scipy|torch| @ ", report("--report=all"))


def test_sampled_repeats_save_their_own_time_and_not_their_share_of_flops():
    """Small repeats take 1000 ns for 8 x 8 x 8, and new calls 1000 ns for eight times the FLOPs."""
    run_shimmed([program("host_processes"), "repeat", 1], env={"OPSCOPE_SKETCH": "off"})
    model = {row["kind"]: row for row in trace_rows()}
    rows = [model["process"], model["site"]]
    for i in range(400):
        side, product = (8, 1) if i % 2 else (16, i + 2)
        call = {"m": side, "k": side, "n": side, "flops": 2 * side**3, "ns": 1000, "weight": 2}
        rows.append(model["call"] | call | {"sequence": i + 1, "product": f"x{product:016x}"})
    rows.append(model["end"])
    Path("trace.csv").write_text(csv_text([rows[0].keys(), *(row.values() for row in rows)]))
    (site,) = mine()["sites"]
    assert site["reusable"] == approx(1 / 9, abs=0.01)
    assert site["seconds_saved"] / site["seconds"] == approx(1 / 2, abs=0.01)


@pytest.mark.parametrize(("k", "saved"), [(1000, 0.5 - 0.016), (20, 0)])
def test_equal_rows_save_only_what_is_left_after_copying_their_results(k, saved):
    """A FLOP takes 1/32 ns, and a single's copy 1 ns."""
    run_shimmed([program("host_processes"), "repeat", 1], env={"OPSCOPE_SKETCH": "off"})
    model = {row["kind"]: row for row in trace_rows()}
    flops = 2 * 1000 * k * 1000
    call = {"m": 1000, "k": k, "n": 1000, "flops": flops, "ns": flops // 32, "equal_rows": 500}
    rows = [model["process"], model["site"], model["call"] | call, model["end"]]
    Path("trace.csv").write_text(csv_text([rows[0].keys(), *(row.values() for row in rows)]))
    (site,) = mine()["sites"]
    assert site["seconds_saved"] / site["seconds"] == approx(saved)


@pytest.mark.unsanitized
def test_a_stripped_program_is_named_once_its_debug_file_is_there():
    host = program("three_sites")
    run(["objcopy", "--only-keep-debug", host, "app.debug"])
    run(["objcopy", "--strip-all", host, "app"])
    run_shimmed([host], env={"OPSCOPE_TRACE": "named.csv"})
    run_shimmed([os.path.abspath("app")])

    def lines(found):
        return [[(f["function"], f["file"], f["line"]) for f in s["stack"]] for s in found["sites"]]

    assert {line for stack in lines(mine()) for _, _, line in stack} == {0}
    assert lines(mine("--symbols=app.debug")) == lines(mine("named.csv"))
    assert "names nothing" in mine("--symbols", program("host_waste"))["notes"][0]
    refused = run([tool("opscope-mine"), "--symbols=app"], check=False)
    assert refused.returncode == 2 and "app: not a readable file with debug" in refused.stderr
