"""The four outputs of opscope-check say the same, and keep users' text as text."""

import re
from pathlib import Path

import pytest

from check_support import CANNOT_JUDGE, REGRESSION, check, judge, record
from harness import ROOT

FORMATS = ["text", "json", "markdown", "github"]
SOURCE = ROOT / "tests/hosts/check_work.c"
HOSTILE = "x|y`z <b>@team</b> 100%0A\n::error::forged\x1b[31m"


def report(form, *arguments, status=REGRESSION, **options):
    return check("--format", form, *arguments, status=status, **options).stdout


@pytest.fixture
def runs():
    """From 200 products to 260, of which 99 repeat."""
    old = record("old.csv", "encode:150", "decode:50")
    return old, record("new.csv", "encode:140", "label=late", "score:120:21")


@pytest.mark.parametrize("form", ["text", "markdown", "github"])
def test_each_output_has_the_breaches_and_the_changed_sites(runs, form):
    text = " ".join(report(form, *runs).replace("%25", "%").replace("\\", "").split())
    assert "Failed: 2 limits are breached." in text
    assert "Total FLOPs rose by 30%; --max-flops-rise allows 5%." in text
    assert "Exactly reusable FLOPs rose by 49.5% of the baseline's total" in text
    assert "Cache 21 results" in text
    for heading, caller in ("New", "score"), ("Improved", "encode"), ("Vanished", "decode"):
        assert re.search(rf"{heading} sites\W+multiply \S+ < {caller} ", text)


def test_markdown_parts_a_rulings_status_from_its_sentence(runs):
    assert "**Failed:** Total FLOPs rose" in report("markdown", *runs)


def test_a_figure_just_over_its_limit_is_not_rounded_down_to_it():
    old, new = record("old.csv", "encode:100"), record("new.csv", "encode:105", "tiny:1")
    assert "rose by 5.002%" in report("text", old, new)


@pytest.mark.parametrize("form", ["text", "markdown", "github"])
def test_top_shortens_lists_but_hides_no_breach_of_the_limit_per_site(form):
    steps = [step for layer in range(12) for step in (f"label=layer{layer}.", "score:2")]
    old, new = record("old.csv", "encode:10"), record("new.csv", "encode:10", *steps)
    short = report(form, "--top=2", old, new)
    assert len(set(re.findall(r"layer\d+", short))) == 2
    assert "and 10 more" in short
    whole = report(form, "--top=2", "--max-site-rise=5", old, new)
    assert len(set(re.findall(r"layer\d+", whole))) == 12


def test_annotations_point_at_the_line_from_the_root_of_the_checkout(runs):
    call = next(n for n, text in enumerate(SOURCE.read_text().split("\n"), 1) if "sgemm(" in text)
    lines = report("github", *runs, env={"GITHUB_WORKSPACE": ROOT / "tests"}).splitlines()
    placed = [line for line in lines if line.startswith("::error file=")]
    assert len(placed) == 2
    assert all(line.startswith(f"::error file=hosts/check_work.c,line={call},") for line in placed)


def test_a_file_name_cannot_leave_its_field_of_an_annotation():
    Path("odd.csv").write_text(
        "summary,site,calls,flops,reusable_flops,path,detail\n"
        "start,,0,0,0,,format=1.0\n"
        "site,,2,32,16,routine=sgemm function=f file=a%2Cline=9::b%25.c line=3,"
        "seen_calls=2 seen_flops=32 repeats=1 repeat_flops=16\n"
        "end,,0,0,0,,sites=1\n"
    )
    annotations = report("github", "--max-reusable=1", "odd.csv")
    assert "::error file=a%2Cline=9%3A%3Ab%25.c,line=3,title=" in annotations


def test_labels_stay_text():
    runs = record("old.csv", "encode:10"), record("new.csv", f"label={HOSTILE}", "encode:20:1")
    assert judge(*runs, status=REGRESSION)["sites"][0]["label"] == HOSTILE

    text = report("text", *runs)
    assert "\x1b" not in text
    assert max(len(line) for line in text.splitlines()) <= 100

    *annotations, _ = report("github", *runs).splitlines()
    assert all(re.match(r"::\w+ (file=\S+,)?title=opscope-check::", line) for line in annotations)
    assert "100%250A" in "".join(annotations)

    markdown = report("markdown", *runs)
    assert "@team" in markdown
    assert not re.search("@team|<b>|forged", re.sub(r"``.*?``", "", markdown))


@pytest.mark.parametrize("form", FORMATS)
def test_the_report_gives_the_cause_where_nothing_can_be_judged(form):
    Path("report").write_text("Passed")
    trace = record("trace.csv", "encode:1")
    check("--format", form, "-o", "report", "absent.csv", trace, status=CANNOT_JUDGE)
    assert "absent.csv: cannot open" in Path("report").read_text().replace("\\", "")


def test_a_report_neither_overwrites_an_input_nor_fails_in_silence(runs):
    before = Path(runs[0]).read_bytes()
    assert "also an input" in check("-o", runs[0], *runs, status=CANNOT_JUDGE).stderr
    assert Path(runs[0]).read_bytes() == before
    full = check("-o", "/dev/full", runs[0], runs[0], status=CANNOT_JUDGE)
    assert "cannot write" in full.stderr
