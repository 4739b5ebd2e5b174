"""errno, floating-point state, signals, the environment and the locale stay the host's."""

import shutil
from pathlib import Path

import pytest

from harness import (
    mine,
    need_command,
    need_file,
    only_site,
    profile,
    run,
    run_shimmed,
    run_unharmed,
    trace_rows,
)
from host_checks import assert_products, host, places, using_blas

AWKWARD = 'a,b "c"\nd\r\né'


@pytest.mark.parametrize("sketch", ["auto", "all"])
@pytest.mark.parametrize("blas", ["openblas", "netlib"])
@pytest.mark.parametrize(
    ("scenario", "calls"),
    [
        ("special_values", 21),
        ("special_values sticky", 21),
        ("special_values flush", 21),
        ("traps", 5),
        ("raised_by_blas", 3),
    ],
)
def test_floating_point_state(scenario, calls, blas, sketch):
    env = using_blas(blas) | {"OPSCOPE_SKETCH": sketch}
    report = profile([host("state"), *scenario.split()], env=env)
    assert (report["calls"], report["flops"]) == (calls, calls * 2 * 40**3)


@pytest.mark.parametrize("scenario", ["errno", "next_descriptor"])
def test_c_library_state(scenario):
    assert_products(profile([host("state"), scenario]), calls=5000)


def test_errno_survives_a_failure_to_record():
    shimmed = run_unharmed([host("state"), "errno"], env={"OPSCOPE_TRACE": "absent/trace.csv"})
    assert "absent" in shimmed.stderr


def test_no_loader_error_is_left_behind():
    assert_products(profile([host("state"), "loader_error"]), calls=3)


@pytest.mark.unsanitized
def test_no_signal_is_handled_blocked_or_pending():
    assert_products(profile([host("state"), "signals"]), calls=5000)


@pytest.mark.unsanitized
def test_the_run_is_the_only_change_to_the_environment():
    command, env = [host("state"), "environment"], {"DEBUGINFOD_URLS": "file:///absent"}
    plain = set(run(command, env=env).stdout.split("\0"))
    shimmed = set(run_shimmed(command, env=env).stdout.split("\0"))
    assert {entry.split("=")[0] for entry in shimmed ^ plain} == {"LD_PRELOAD", "OPSCOPE_RUN"}


def test_a_locale_with_decimal_commas():
    need_file("/usr/share/i18n/locales/de_DE", "locales")
    run([need_command("localedef"), "-i", "de_DE", "-f", "ISO-8859-1", "./commas"])
    env = {"LOCPATH": Path.cwd(), "OPSCOPE_SKETCH": "all"}
    found = {}
    for locale, half in ("C", "0.5\n"), ("commas", "0,5\n"):
        assert run_unharmed([host("state"), "decimal_commas", locale], env=env).stdout == half
        site = only_site(mine())
        sketches = sum(row["kind"] == "sketch" for row in trace_rows())
        assert sketches == 3 * site["calls"]
        found[locale] = site["calls"], site["drift"], site["operands"]
        assert 0.01 < site["drift"] < 0.04
    assert found["commas"] == found["C"]


def test_commas_quotes_and_newlines_in_names():
    copy = Path(AWKWARD).resolve()
    shutil.copy(host("labels"), copy)
    site = only_site(profile([copy, "awkward_file", AWKWARD]))
    assert (site["label"], site["calls"]) == (AWKWARD, 3)
    assert site["stack"][0]["module"].endswith(AWKWARD)
    assert ('commas, "quotes" and\nnewlines.c', 2) in places(site)
    assert sum(int(row["calls"] or 0) for row in trace_rows()) == 3


@pytest.mark.parametrize("label", ["latin \udce9 1", "é" * 5000, "x" + "é" * 5000], ids=len)
def test_a_trace_is_utf8_whatever_the_label(label):
    assert_products(profile([host("labels"), "labelled", label]), calls=3)
    assert sum(int(row["calls"] or 0) for row in trace_rows()) == 3
