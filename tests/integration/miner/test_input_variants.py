"""Traces, summaries and tidy files give the same report however people have saved them."""

import csv
import io
import re
import shutil
from pathlib import Path

import pytest

from harness import mine, need_python, run, tool
from sample_inputs import TOTAL_FLOPS, csv_text, record_every_layout

BOM = "\ufeff"
LAYOUTS = ["trace", "summary", "tidy"]


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    return record_every_layout(tmp_path_factory.mktemp("originals"))


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text())))


def with_header(rows, change):
    return csv_text([[change(name) for name in rows[0]], *rows[1:]])


def respell(rows, pattern, replacement):
    return [[re.sub(pattern, replacement, cell) for cell in row] for row in rows]


def decimal_commas(rows):
    return respell(rows, r"^(-?\d+)\.(\d+(e[-+]?\d+)?)$", r"\1,\2")


def titled(rows):
    padding = [""] * (len(rows[0]) - 2)
    title = [['A 5" report, by site', "", *padding], ["", "", *padding], ["Date", "2024-01-31"]]
    return 'Nightly "run\n' + csv_text(title + rows)


def with_blank_rows(rows):
    blanks = ["", "   ", "," * (len(rows[0]) - 1), ",", '"",""']
    lines = csv_text(rows).splitlines()
    return "\n" + "".join(f"{line}\n{blanks[i % len(blanks)]}\n" for i, line in enumerate(lines))


def with_extra_columns(rows):
    return csv_text([["", "remark", *rows[0], ""]] + [[7, 'a,\n"b"', *r, ""] for r in rows[1:]])


def excel_unicode_text(rows):
    text = csv_text(decimal_commas(rows), delimiter="\t", lineterminator="\r\n")
    return (BOM + text).encode("utf-16-le")


VARIANTS = {
    "spaces around cells": lambda rows: csv_text(
        [rows[0]] + [[f" {row[0]} ", *row[1:]] for row in rows[1:]]
    ),
    "crlf": lambda rows: csv_text(rows, lineterminator="\r\n"),
    "cr": lambda rows: csv_text(rows, lineterminator="\r"),
    "cr-cr-lf": lambda rows: csv_text(rows, lineterminator="\r\r\n"),
    "no-last-newline": lambda rows: csv_text(rows)[:-1],
    "end-of-file-mark": lambda rows: csv_text(rows) + "\x1a",
    "bom": lambda rows: BOM + csv_text(rows),
    "bom-and-quotes": lambda rows: BOM + csv_text(rows, quoting=csv.QUOTE_ALL),
    "utf-16-le": lambda rows: (BOM + csv_text(rows)).encode("utf-16-le"),
    "utf-16-be": lambda rows: (BOM + csv_text(rows)).encode("utf-16-be"),
    "utf-32": lambda rows: (BOM + csv_text(rows)).encode("utf-32-le"),
    "utf-32-be": lambda rows: (BOM + csv_text(rows)).encode("utf-32-be"),
    "blank-rows": with_blank_rows,
    "title": titled,
    "sep-line": lambda rows: "sep=;\n" + csv_text(rows, delimiter=";"),
    "reversed-columns": lambda rows: csv_text(row[::-1] for row in rows),
    "extra-columns": with_extra_columns,
    "upper-case-header": lambda rows: with_header(rows, str.upper),
    "header-words": lambda rows: with_header(rows, lambda n: n.replace("_", " ").title() + " "),
    "spaces-after-commas": lambda rows: csv_text(rows, delimiter="\t").replace("\t", ", "),
    "semicolons": lambda rows: csv_text(decimal_commas(rows), delimiter=";"),
    "tabs": lambda rows: csv_text(rows, delimiter="\t"),
    "quoted-decimal-commas": lambda rows: csv_text(decimal_commas(rows)),
    "12.0": lambda rows: csv_text(rows[:1] + respell(rows[1:], r"^\d+$", r"\g<0>.0")),
    "excel-unicode-text": excel_unicode_text,
}


def save(content, path):
    Path(path).write_bytes(content if isinstance(content, bytes) else content.encode())


def files_of(original):
    """The file and, for a tidy one, its companion, each with the name of its copy."""
    suffixes = [s for s in ("", ".sites") if Path(f"{original}{s}").exists()]
    return [(Path(f"{original}{suffix}"), f"copy.csv{suffix}") for suffix in suffixes]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_clean_file_has_the_known_totals(originals, layout):
    report = mine(originals[layout])
    assert (report["calls"], report["flops"], report["complete"]) == (15, TOTAL_FLOPS, True)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_gives_the_clean_result(originals, layout, variant):
    for original, copy in files_of(originals[layout]):
        save(VARIANTS[variant](rows_of(original)), copy)
    assert mine("copy.csv") == mine(originals[layout])


def test_a_round_trip_through_pandas_gives_the_clean_result(originals):
    script = """if True:
        import pandas, sys
        for path in sys.argv[1:]:
            frame = pandas.read_csv(path, float_precision="round_trip")
            frame.to_csv(f"{path}.plain")
            frame.to_csv(f"{path}.german", sep=";", decimal=",", encoding="utf-8-sig")
    """
    copies = [shutil.copy(path, ".") for path in originals.values()]
    run([need_python("pandas"), "-c", script, *copies])
    assert ",1.0," in Path("trace.csv.plain").read_text()
    for path in copies:
        assert mine(f"{path}.plain") == mine(f"{path}.german") == mine(path)


def test_a_variant_serves_as_a_baseline(originals):
    save(excel_unicode_text(rows_of(originals["summary"])), "baseline.csv")
    check = [tool("opscope-check"), "baseline.csv", originals["trace"]]
    assert run(check, check=False).returncode == 0
    assert run([*check, originals["trace"]], check=False).returncode == 1


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("variant", ["crlf", "excel-unicode-text"])
def test_a_pipe_that_delivers_odd_pieces_gives_the_clean_result(originals, layout, variant):
    save(VARIANTS[variant](rows_of(originals[layout])), "copy.csv")
    piped = 'dd if=copy.csv bs=37 status=none | "$0" --format json -'
    direct = [tool("opscope-mine"), "--format", "json", "copy.csv"]
    assert run(["sh", "-c", piped, tool("opscope-mine")]).stdout == run(direct).stdout
    assert mine("copy.csv")["flops"] == TOTAL_FLOPS


SECOND_FILES = {
    "same": csv_text,
    "titled": lambda rows: "Rank 1\n\n" + csv_text(rows),
    **{
        name: VARIANTS[name]
        for name in ("bom", "bom-and-quotes", "reversed-columns", "semicolons", "upper-case-header")
    },
    "indexed": lambda rows: csv_text([i or "", *row] for i, row in enumerate(rows)),
}


@pytest.mark.parametrize("layout", ["trace", "summary"])
@pytest.mark.parametrize("second", SECOND_FILES)
def test_joined_files_count_as_both(originals, layout, second):
    original = originals[layout]
    save(original.read_text() + SECOND_FILES[second](rows_of(original)), "joined.csv")
    joined = mine("joined.csv")
    assert joined["flops"] == 2 * TOTAL_FLOPS
    assert joined == mine(original, original)


@pytest.mark.parametrize("second", SECOND_FILES)
def test_a_tidy_file_may_be_joined_from_parts(originals, second):
    header, *rows = rows_of(originals["tidy"])
    half = len(rows) // 2
    save(csv_text([header, *rows[:half]]) + SECOND_FILES[second]([header, *rows[half:]]), "j.csv")
    shutil.copy(f"{originals['tidy']}.sites", "j.csv.sites")
    assert mine("j.csv") == mine(originals["tidy"])


def test_joined_utf_16_files_may_span_many_buffers(originals):
    save(
        (BOM + "行列 😀\n" + originals["trace"].read_text()).encode("utf-16-le") * 40, "joined.csv"
    )
    assert Path("joined.csv").stat().st_size > 500_000
    assert mine("joined.csv")["flops"] == 40 * TOTAL_FLOPS
