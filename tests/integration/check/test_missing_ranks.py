"""A run of which a rank's file is missing has done less work, which is no improvement."""

import random
import re
import shutil
from pathlib import Path

import pytest

from check_support import CANNOT_JUDGE, REGRESSION, check, judge, record, save
from harness import ROOT


def job(name, ranks, size=None, steps="encode:5"):
    return [record(f"{name}.csv", steps, rank=rank, size=size) for rank in ranks]


def per_rank(traces, *options):
    return [save(f"summary-{trace}", *options, trace) for trace in traces]


FORMS = {
    "traces": list,
    "summaries": per_rank,
    "timed summaries": lambda traces: per_rank(traces, "--times"),
    "merged": lambda traces: [save("merged.csv", *per_rank(traces))],
}


def in_format_1_1(summary):
    """As the release of that format saved it."""
    text = Path(summary).read_text().replace("format=1.2", "format=1.1")
    Path(summary).write_text(
        re.sub(r" routines=\S+", " sight=1", re.sub(r" (runs|ranks|world_size)=\S+", "", text))
    )
    return summary


def refusal(*arguments):
    return judge(*arguments, status=CANNOT_JUDGE)["problems"][0]


@pytest.mark.parametrize("age", [str, in_format_1_1])
@pytest.mark.parametrize("size", [4, None])
@pytest.mark.parametrize("form", FORMS)
def test_a_missing_rank_is_named(form, size, age):
    baseline = age(save("baseline.csv", *job("before", range(4), size)))
    traces = job("now", range(4), size)
    assert judge(baseline, *FORMS[form](traces))["notes"] == []
    problem = refusal(baseline, *FORMS[form](traces[:3]))
    assert "3 of the baseline's 4" in problem and "none from rank 3." in problem
    assert "none from ranks 0, 2." in refusal(baseline, *FORMS[form](traces[1::2]))


@pytest.mark.parametrize("age", [str, in_format_1_1])
@pytest.mark.parametrize("form", ["traces", "summaries", "timed summaries"])
def test_one_rank_twice_does_not_stand_in_for_another(form, age):
    baseline = age(save("baseline.csv", *job("before", range(3), 3)))
    first, second, _ = FORMS[form](job("now", range(3), 3))
    for twin in second, shutil.copy(second, "copy.csv"):
        assert "none from rank 2." in refusal(baseline, first, second, twin)
        merged = save("merged.csv", first, second, twin)
        assert "none from rank 2." in refusal(baseline, merged)


def test_summaries_of_format_1_1_on_both_sides():
    parts = [in_format_1_1(part) for part in per_rank(job("trace", range(3)))]
    baseline = save("baseline.csv", *parts)
    check(baseline, *parts)
    assert "2 of the baseline's 3 processes" in refusal(baseline, *parts[:2])


@pytest.mark.parametrize("age", [str, in_format_1_1])
def test_ranks_that_never_call_blas(age):
    baseline = age(save("baseline.csv", *job("before", [1, 2], 4)))
    check(baseline, *job("now", [1, 2], 4))
    assert "1 of the baseline's 2" in refusal(baseline, "now.1.csv")


def test_a_deliberate_change_in_the_number_of_ranks():
    baseline = save("baseline.csv", *job("four", range(4), 4, "encode:6"))
    check(baseline, *job("six", range(6), 6, "encode:4"))
    check(baseline, *job("more", range(6), 6, "encode:6"), status=REGRESSION)
    assert "none from ranks 4-5." in refusal(baseline, *[f"more.{rank}.csv" for rank in range(4)])
    two = job("two", range(2), 2, "encode:12")
    assert "save the baseline again" in check(baseline, *two, status=CANNOT_JUDGE).stderr
    assert "none from ranks 2-3." in check("--save", baseline, *two).stderr
    check(baseline, *two)


def test_a_job_in_which_one_rank_calls_blas_may_have_any_size():
    baseline = save("baseline.csv", *job("before", [0], 2))
    check(baseline, *job("now", [0], 8))
    check(baseline, record("plain.csv", "encode:5"))
    check("plain.csv", baseline)


def test_with_no_baseline_idle_ranks_get_a_note():
    report = judge("--max-reusable=5", "--no-baseline", *job("trace", range(3), 4))
    assert "3 of this job's 4 ranks" in report["notes"][0]


@pytest.mark.parametrize("form", ["traces", "summaries", "merged"])
def test_one_of_several_runs_is_missing(form):
    """As are the ranks of a launcher that names none."""
    traces = [record(f"{name}.csv", "encode:5") for name in "ab"]
    baseline = save("baseline.csv", *traces)
    check(baseline, *FORMS[form](traces))
    assert "1 of the baseline's 2 runs" in refusal(baseline, *FORMS[form](traces[:1]))
    assert "1 of the baseline's 2 runs" in refusal(baseline, "a.csv", "a.csv")


def test_any_set_of_ranks_survives_saving_and_merging():
    generator = random.Random(0)
    text = (ROOT / "tests/fixtures/summary-1.1.csv").read_text().replace("=1.1", "=1.2")
    names = [*map(str, range(40)), "1.0", "2.0", "007", "4000000"]
    for _ in range(20):
        ranks = generator.sample(names, generator.randrange(1, len(names)))
        pairs = [f"runs=1 ranks={rank} routines=gemv|getrf|gesv" for rank in ranks]
        parts = [text.replace("sight=1", pair) for pair in pairs]
        merged = check("--save=-", "-", stdin="".join(parts)).stdout
        assert check("--save=-", "-", stdin=merged).stdout == merged
        listed = []
        for first, _, last in (
            r.partition("-") for r in re.search(r"ranks=(\S+)", merged)[1].split("|")
        ):
            listed += map(str, range(int(first), int(last) + 1)) if last else [first]
        assert sorted(listed) == sorted(ranks)


@pytest.mark.parametrize("ranks", ["3-1", "0-99999999999", "0-3|2-5", "0||1", "-", ""])
def test_a_damaged_list_of_ranks_is_refused(ranks):
    text = check("--save=-", *job("trace", [0])).stdout.replace("ranks=0", f"ranks={ranks}")
    assert ":2: ranks is" in check("--save=-", "-", stdin=text, status=CANNOT_JUDGE).stderr
