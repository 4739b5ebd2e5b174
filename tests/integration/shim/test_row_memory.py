"""Row reuse where the shim's memory of rows is too small, or its period is long."""

from pytest import approx

from harness import mine, need_python, only_site, run_shimmed

FULL = {"OPSCOPE_DETAIL": "full", "OPSCOPE_SKETCH": "off"}


def report_of(script, env):
    start = "import numpy as np; rng = np.random.default_rng(0); w = rng.random((4, 4), 'f')\n"
    run_shimmed([need_python("numpy"), "-c", start + script], env=env)
    return mine()


def site_of(script):
    report = report_of(script, FULL)
    return only_site(report), any("reached its cap" in note for note in report["notes"])


def test_a_row_that_returns_after_16384_calls():
    site, capped = site_of("""
old = rng.random((16384, 4), "f")
for step in range(2 * 16384):
    np.stack([old[step % 16384], rng.random(4, "f")]) @ w
""")
    assert (site["reusable"], capped) == (approx(0.25), False)


def test_rows_that_keep_returning_outlast_a_flood_of_new_ones():
    site, capped = site_of("""
prompt = rng.random((50_000, 4), "f")
for step in range(100):
    np.vstack([prompt, rng.random((50_000, 4), "f")]) @ w
""")
    assert capped
    assert 0.49 <= site["reusable"] <= 0.495


def test_a_cycle_longer_than_the_cap_is_seen_in_part():
    site, capped = site_of("""
rows = rng.random((2_000_000, 4), "f")
for start in range(0, 6 * len(rows), 49_999):
    rows.take(np.arange(start, start + 49_999), 0, mode="wrap") @ w
""")
    assert capped
    assert 0.15 < site["reusable"] < 5 / 6 + 0.01


def test_the_search_of_short_rows_ends_where_it_finds_nothing():
    report = report_of('for step in range(50): rng.random((100_000, 4), "f") @ w', env=None)
    (cap,) = (note for note in report["notes"] if "reached its cap" in note)
    assert only_site(report)["reusable"] == 0
    assert "short rows" in cap


def test_it_goes_on_where_they_return():
    script = """
rows = rng.random((100_000, 4), "f")
for step in range(100):
    rows[:50_000] = rng.random((50_000, 4), "f")
    rows @ w
"""
    assert only_site(report_of(script, env=None))["reusable"] == approx(0.495, abs=0.005)
