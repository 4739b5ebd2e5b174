"""The csv, markdown and folded reports, and what of the HTML page needs no browser."""

import csv
import io
import itertools
import json
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import need_command, program, run, run_shimmed, trace_rows
from sample_inputs import (
    DRIFTING_FLOPS,
    EXACT_SAVINGS,
    FRESH_FLOPS,
    HOSTILE_NAMES,
    REPEATED_FLOPS,
    TOTAL_FLOPS,
    Site,
    csv_text,
    record_three_sites,
    render,
    shown,
    without_run_time,
    write_hostile_trace,
    write_trace,
)

FORMATS = ["csv", "markdown", "html", "folded"]
HEADLINE = f"{EXACT_SAVINGS:.0%} of the FLOPs can be saved exactly"
REUSE_TITLES = ["Edits that save most", "Exact savings", "Approximate headroom", "Nothing to reuse"]


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return record_three_sites(tmp_path_factory.mktemp("original") / "trace.csv")


def csv_rows(*arguments):
    header, *rows = csv.reader(io.StringIO(render("csv", *arguments).stdout), strict=True)
    return [dict(zip(header, row, strict=True)) for row in rows]


def markdown(*arguments):
    """The report as GitHub's own parser renders it."""
    command = [need_command("cmark-gfm"), "--unsafe"]
    command += ["-e", "table", "-e", "autolink", "-e", "strikethrough"]
    page = run(command, stdin=render("markdown", *arguments).stdout).stdout
    return ElementTree.fromstring(f"<body>{page}</body>")


def text_of(element):
    return "".join(element.itertext()).replace("\u200b", "").strip()


def tables(page):
    """The rows of each table, under its heading without the hint."""
    return {
        text_of(heading).split(" (")[0]: [[text_of(c) for c in row] for row in table.find("tbody")]
        for heading, table in itertools.pairwise(page)
        if (heading.tag, table.tag) == ("h3", "table")
    }


def folded(*arguments):
    lines = render("folded", *arguments).stdout.splitlines()
    pairs = [line.rsplit(" ", 1) for line in lines]
    return [(stack.split(";"), int(weight)) for stack, weight in pairs]


class Page(HTMLParser):
    """The tags of an HTML report with their attributes, and the text that each starts with."""

    def __init__(self, *arguments):
        super().__init__()
        self.tags = []
        page = render("html", *arguments).stdout
        self.feed(page)
        self.heading = re.sub("<.*?>", "", re.search("<h1>.*?</h1>", page)[0])

    def handle_starttag(self, tag, attrs):
        self.tags.append({"tag": tag, "text": "", **dict(attrs)})

    def handle_data(self, data):
        if self.tags:
            self.tags[-1]["text"] += data

    def texts(self, tag):
        return [element["text"].strip() for element in self.tags if element["tag"] == tag]


def test_csv_ranks_sites_and_keeps_headroom_apart(trace):
    repeated, drifting, fresh = rows = csv_rows(trace)
    assert [int(row["flops"]) for row in rows] == [REPEATED_FLOPS, DRIFTING_FLOPS, FRESH_FLOPS]
    assert (repeated["verdict"], repeated["exact"], repeated["repeats"]) == ("memoize", "true", "4")
    assert sum(float(row["exact_savings"]) for row in rows) == pytest.approx(EXACT_SAVINGS)
    headroom = DRIFTING_FLOPS / TOTAL_FLOPS / 1.01
    approximate = [float(row["approximate_savings"]) for row in rows]
    assert approximate == pytest.approx([0, headroom, 0], rel=0.01)
    assert (drifting["exact"], drifting["seconds_saved"]) == ("false", "0")
    assert (fresh["verdict"], fresh["advice"], fresh["complete"]) == ("none", "", "true")


def test_csv_gives_a_table_for_each_topic(trace):
    shapes = csv_rows("--report", "shapes", trace)
    assert [(r["m"], r["k"], r["n"], r["calls"]) for r in shapes] == [
        (m, "16", "16", "5") for m in ("32", "16", "8")
    ]
    operands = csv_rows("--report", "structure", trace)
    (sparse,) = (row for row in operands if row["exploit"] == "sparse")
    assert (sparse["operand"], "fresh" in sparse["site"]) == ("lhs", True)
    assert float(sparse["density"]) == pytest.approx(0.3, abs=0.1)
    scores = [float(row["cost_share"]) * float(row["strength"] or 0) for row in operands]
    assert scores == pytest.approx(sorted(scores, reverse=True))
    motifs = csv_rows("--report", "motifs", trace)
    assert ("sequence", "3", "5") in [(r["kind"], r["length"], r["count"]) for r in motifs]


def test_csv_holds_no_formula():
    write_hostile_trace()
    labels = [row["label"] for row in csv_rows()]
    assert [label.replace("'", "") for label in labels] == [
        shown(name).replace("'", "") for name in HOSTILE_NAMES
    ]
    text = render("csv").stdout
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if re.match(r'[ "]*[=+@-]', cell)]


def test_markdown_keeps_headroom_out_of_the_headline(trace):
    page = markdown("--report", "reuse", without_run_time(trace))
    assert text_of(page.find("h2")) == HEADLINE
    (edit,), (exact,), (approximate,), (rest,) = (tables(page)[title] for title in REUSE_TITLES)
    assert "5 times over for the same inputs. Call it once" in edit[2]
    assert (exact[0], exact[2]) == (f"{EXACT_SAVINGS:.0%}", "5")
    assert "4 of 5 calls repeat" in exact[3]
    assert "drifting" in approximate[1] and "no exact saving" in approximate[3]
    assert rest[0] == f"{FRESH_FLOPS / TOTAL_FLOPS:.0%}"
    assert rest[2:] == ["5 calls", f"{FRESH_FLOPS / 1000:.1f} kFLOP", "0%"]


def test_markdown_shows_the_topics_asked_for(trace):
    assert list(tables(markdown("--report", "shapes", trace))) == ["Hot shapes"]
    every = tables(markdown("--report", "all", trace))
    assert list(every) == [
        *("Where the time went", "The rest, by line"),
        *REUSE_TITLES,
        *("Operand structure", "Specialised kernels", "Stationary operands", "Drifting operands"),
        *("Hot shapes", "Motifs: repeating sequences", "Motifs: neighbours that share an operand"),
    ]
    assert every["Hot shapes"][0][1:6] == ["sgemm", "32", "16", "16", "5"]
    assert "lhs: sparse" in [row[2] for row in every["Specialised kernels"]]


@pytest.mark.parametrize("options", [["--report", "all"], ["--site", "repeated"]])
def test_markdown_has_every_word_and_figure_of_the_text(trace, options):
    def words(text):
        return set(re.findall(r"\w+(?:\.\d+)?%?", re.sub(r"(?m)^ +\d+\. ", "", text)))

    text = render("text", *options, trace).stdout
    total = r"(?m)^.* can be saved exactly: .*$"  # which the totals of a page stand for
    page = " ".join(markdown(*options, trace).itertext())
    assert words(re.sub(total, "", text)) - words(page) == set()


def test_markdown_says_what_top_leaves_out():
    write_trace([Site([f"f{i}"]) for i in range(13)])
    page = markdown("--report", "reuse")
    assert len(tables(page)["Exact savings"]) == 10
    assert f"and 3 more sites with {3 / 13 * 3 / 4:.0%}; --top N shows more" in text_of(page)


def test_markdown_keeps_names_text():
    write_hostile_trace()
    own_tags = "body h2 h3 p br ul li blockquote table thead tbody tr th td code strong"
    for name in HOSTILE_NAMES:
        page = markdown("--report", "all", "--site", name)
        assert {element.tag for element in page.iter()} <= set(own_tags.split())
        assert f"{shown(name).strip()} a.c:1" in map(text_of, page.iter("li"))
    page = markdown("--report", "all")
    assert {element.tag for element in page.iter()} <= set(own_tags.split())
    cells = [row[1] for row in page.findall("table/tbody")[2]]
    assert [cell[1].text for cell in cells] == [f"[sgemm {shown(name)}]" for name in HOSTILE_NAMES]
    assert text_of(page.find("blockquote")) == shown(" ".join(HOSTILE_NAMES))
    assert not re.search(r"[@#]\w", page.find("blockquote/p").text)


def test_folded_stacks_run_outermost_first_and_sum_to_the_total(trace):
    stacks = folded(trace)
    assert [([frame.split()[0] for frame in frames], weight) for frames, weight in stacks] == [
        (["main", "repeated", "multiply", "sgemm"], REPEATED_FLOPS),
        (["main", "drifting", "multiply", "sgemm"], DRIFTING_FLOPS),
        (["main", "fresh", "multiply", "sgemm"], FRESH_FLOPS),
    ]


def test_folded_stacks_can_weigh_nanoseconds():
    write_trace([Site(["f"], "layer 2", calls=7)])
    assert folded("--by", "time") == [(["f a.c:1", "sgemm [layer 2]"], 7000)]


def test_folded_names_add_no_frame_or_line():
    write_hostile_trace()
    names = [shown(name).replace(";", ",") for name in HOSTILE_NAMES]
    expected = [["main a.c:1", f"{name} a.c:1", f"sgemm [{name}]"] for name in names]
    assert [frames for frames, _ in folded()] == expected


def test_the_page_is_self_contained_and_reads_without_scripts(trace):
    page = Page(without_run_time(trace))
    assert page.heading == f"{EXACT_SAVINGS:.0%} of the FLOPs can be saved."
    assert "Hoist it out of the loop" in page.texts("pre")[0]
    links = [tag[key] for tag in page.tags for key in ("src", "href") if key in tag]
    assert links == ["data:,"]
    assert not re.search(r"https?:|url\(|@import", render("html", trace).stdout)


def test_the_page_source_keeps_names_text():
    write_trace([Site([f"f{i}"]) for i in range(len(HOSTILE_NAMES))], note="plain")
    harmless = [tag["tag"] for tag in Page().tags]
    write_hostile_trace()
    page = Page()
    assert [tag["tag"] for tag in page.tags] == harmless
    assert page.texts("title") == ["<b onclick=x>{{script}}&lt; · opscope"]
    assert [site["label"] for site in json.loads(page.texts("script")[0])["sites"]] == HOSTILE_NAMES


def test_the_terminal_gets_no_control_character_from_a_name():
    write_hostile_trace()
    for options in (["--report", "all"], ["--site", "red"]):
        text = render("text", *options).stdout
        assert "\\x1b[31mred\\x07" in text
        assert not re.search(r"[\x00-\x09\x0b-\x1f]", text)


@pytest.mark.parametrize("format_name", FORMATS)
def test_top_and_site_pick_sites(format_name):
    write_trace([Site(["alpha"], rows=30), Site(["beta"], rows=20), Site(["gamma"], rows=10)])

    def named(*options):
        text = render(format_name, "--report", "reuse", *options).stdout
        if format_name == "html":
            text = str(json.loads(Page(*options).texts("script")[0])["sites"])
        return [name for name in ("alpha", "beta", "gamma") if name in text]

    assert named() == ["alpha", "beta", "gamma"]
    assert named("--top", 2) == ["alpha", "beta"]
    assert named("--site", "gamma", "--top", 1) == ["gamma"]


@pytest.mark.parametrize("format_name", FORMATS)
def test_every_format_says_that_input_is_incomplete(trace, tmp_path, format_name):
    for length in (-60, 200):
        (tmp_path / "cut.csv").write_bytes(trace.read_bytes()[:length])
        result = render(format_name, "cut.csv")
        stream = result.stderr if format_name in ("csv", "folded") else result.stdout
        assert "Incomplete: cut.csv is cut off" in stream


@pytest.mark.parametrize("format_name", FORMATS)
def test_every_format_says_that_reuse_was_not_measured(format_name):
    record_three_sites(OPSCOPE_DETAIL="counts")
    result = render(format_name)
    assert "No call was fingerprinted" in result.stdout + result.stderr
    assert "No exact saving found" not in result.stdout


def test_estimates_are_marked():
    write_trace([Site(["f"])])
    with open("trace.csv", "a") as file:
        file.write("count,1,1,,1,,4,4096,0,8,8,8,,,,,,,,,,,,\nend,1,,,,,0,0,0,,,,,,,,,,,,,,,\n")
    assert (csv_rows()[0]["estimated"], csv_rows()[0]["coverage"]) == ("true", "0.5")
    assert text_of(markdown().find("h2")).startswith("An estimated ")
    assert Page().heading.startswith("An estimated ")
    assert "estimates" in render("folded").stderr


def test_a_long_list_of_shapes_is_cut_and_says_so():
    run_shimmed([program("check_work"), "tiny:1"], env={"OPSCOPE_DETAIL": "counts"})
    rows = trace_rows()
    (count,) = (row for row in rows if row["kind"] == "count")
    more = [count | {"m": str(m), "flops": str(32 * m)} for m in range(5, 12_004)]
    Path("many.csv").write_text(
        csv_text([list(count), *(list(row.values()) for row in rows[:-1] + more + rows[-1:])])
    )
    note = "Of 12,000 shapes, the costliest 10,000 are listed."
    report = json.loads(render("json", "many.csv").stdout)
    assert [len(report["shapes"]), report["shapes"][0]["m"]] == [10_000, 12_003]
    assert any(note in text for text in report["notes"])
    assert note in render("html", "many.csv").stdout
    assert len(csv_rows("--report", "shapes", "many.csv")) == 12_000
