"""Labels, and the shim's environment variables."""

from pathlib import Path

import pytest

from harness import messages, mine, only_site, profile, run, run_shimmed, run_unharmed, total
from host_checks import QUIET, assert_products, blas_file, host, library


def calls_by_label(report):
    labels = {site["label"] for site in report["sites"]}
    return {label or "": total(report, "calls", label=label) for label in labels}


def drifting_site(**env):
    """A site of 20 calls whose lhs changes a little each time."""
    return only_site(profile([host("state"), "decimal_commas", "C"], env=env))


@pytest.mark.threaded
def test_a_label_is_copied_and_belongs_to_its_thread():
    report = profile([host("labels"), "phases"])
    assert calls_by_label(report) == {"": 1 + 4, "prefill": 2, "decode": 3}
    assert only_site(report, label="decode")["repeats"] == 3


def test_every_thread_starts_with_the_label_from_the_environment():
    report = profile([host("labels"), "phases"], env={"OPSCOPE_LABEL": "warm-up"})
    assert calls_by_label(report) == {"warm-up": 1 + 4, "prefill": 2, "decode": 3}


def test_a_null_label_clears_it():
    assert calls_by_label(profile([host("labels"), "cleared"])) == {"set": 3, "": 2}


def test_quiet_drops_the_closing_line():
    assert run_shimmed([host("processes"), "repeat", 3], env=QUIET).stderr == ""
    assert_products(mine(), calls=3)


def test_the_output_path():
    Path("out").mkdir()
    run_shimmed([host("processes"), "repeat", 3], env={"OPSCOPE_TRACE": "out/run.csv"})
    assert_products(mine("out/run.csv"), calls=3)
    assert not Path("trace.csv").exists()


@pytest.mark.parametrize(
    ("detail", "repeats", "coverage"), [("counts", 0, 0), ("auto", 9, 1), ("full", 9, 1)]
)
def test_detail(detail, repeats, coverage):
    report = profile([host("processes"), "repeat", 10], env={"OPSCOPE_DETAIL": detail})
    assert_products(report, calls=10)
    site = only_site(report)
    assert (site["repeats"] or 0, site["coverage"]) == (repeats, coverage)
    assert site["seconds"] > 0


def test_sketches_can_be_turned_off():
    assert drifting_site(OPSCOPE_SKETCH="off")["operands"]["rhs"]["density"] is None


@pytest.mark.parametrize("sketch", ["auto", "all"])
def test_sketches(sketch):
    assert drifting_site(OPSCOPE_SKETCH=sketch)["operands"]["rhs"]["density"] == 1


@pytest.mark.parametrize("variable", ["OPSCOPE_DETAIL", "OPSCOPE_SKETCH", "OPSCOPE_BLAS"])
def test_a_bad_value_gets_one_warning_and_the_default(variable):
    script = ["sh", "-c", '/bin/true; "$0" repeat 10', host("processes")]
    (warning,) = messages(run_unharmed(script, env=QUIET | {variable: "bogus"}))
    assert variable in warning and "bogus" in warning
    assert_products(mine(), calls=10, repeats=9)


@pytest.mark.parametrize("name", ["TRACE", "RUN", "DETAIL", "SKETCH", "LABEL", "BLAS"])
def test_an_empty_value_means_the_default(name):
    result = run_shimmed([host("processes"), "repeat", 10], env=QUIET | {f"OPSCOPE_{name}": ""})
    assert result.stderr == ""
    assert_products(mine(), calls=10, repeats=9)


def test_a_run_name_cannot_steer_the_trace_into_another_folder():
    Path("trace.csv").write_text("precious")
    for times in 2, 3:
        run_shimmed([host("processes"), "repeat", times], env={"OPSCOPE_RUN": 'ci/job, "7"' * 30})
    (elsewhere,) = Path().glob("trace-*.csv")
    assert_products(mine(elsewhere), calls=2 + 3)


def test_the_library_to_forward_to():
    netlib = run([host("loader"), f"+{library('plugin_netlib', 'libblas3')}"]).stdout
    command = [host("loader"), f"+{library('plugin_openblas')}"]
    assert run(command).stdout != netlib
    assert run_shimmed(command, env={"OPSCOPE_BLAS": blas_file("netlib")}).stdout == netlib
    assert mine()["calls"] == 2
