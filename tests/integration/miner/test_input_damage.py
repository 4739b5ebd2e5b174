"""Input that is cut, damaged, packed or over a limit: mined as far as it is whole, or refused."""

import bz2
import contextlib
import csv
import gzip
import io
import itertools
import lzma
import os
import pty
import re
import select
import subprocess
import zipfile
from pathlib import Path

import pytest

from harness import environment, mine, program, run, tool, trace_rows
from sample_inputs import TOTAL_FLOPS, csv_text, record_three_sites

TIDY_HEADER = "run_id,step,backend,dist,M,K,N,numel,site,role,stat,idx,value"


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    path = tmp_path_factory.mktemp("original") / "trace.csv"
    return record_three_sites(path, OPSCOPE_SKETCH="off")


def refusal(content):
    """The first line of the message with which the miner refuses this content."""
    Path("bad.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    result = run([tool("opscope-mine"), "bad.csv"], check=False)
    assert (result.returncode, result.stdout) == (2, "")
    return result.stderr.splitlines()[0].removeprefix("opscope-mine: ")


def edit_first_call(trace, column, change):
    """The trace with one cell changed and not quoted, and the line on which that is."""
    rows = trace_rows(trace)
    index = [row["kind"] for row in rows].index("call")
    rows[index][column] = change(rows[index][column])
    lines = trace.read_text().splitlines(keepends=True)
    lines[index + 1] = ",".join(rows[index].values()) + "\n"
    return "".join(lines), index + 2


def mine_prefixes(content):
    result = subprocess.run([program("mine_prefixes")], input=content, capture_output=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.decode().splitlines()


def whole_rows_by_length(lines, rows, encoding, spare):
    """For each length of a prefix, the answer from the rows that lack at most `spare` bytes."""
    ends = list(itertools.accumulate(len(line.encode(encoding)) for line in lines))
    for length in range(ends[-1] + 1):
        whole = [row for row, end in zip(rows, ends[1:], strict=True) if end - spare <= length]
        calls, flops = (sum(int(row[figure]) for row in whole) for figure in ("calls", "flops"))
        yield f"{calls} {flops} {'complete' if len(whole) == len(rows) else 'incomplete'}"


@pytest.mark.parametrize(
    ("detail", "encoding", "newline"),
    [("full", "utf-8", "\n"), ("counts", "utf-8", "\n"), ("counts", "utf-16-le", "\r\n")],
)
def test_a_trace_cut_at_any_byte_mines_as_far_as_it_is_whole(detail, encoding, newline):
    path = record_three_sites(calls=2, OPSCOPE_DETAIL=detail)
    lines = [line + newline for line in path.read_text().splitlines()]
    mark = "" if encoding == "utf-8" else "\ufeff"
    lines[0] = mark + lines[0]
    expected = whole_rows_by_length(lines, trace_rows(), encoding, len(newline.encode(encoding)))
    found = mine_prefixes("".join(lines).encode(encoding))
    assert found[0].endswith("the file is empty")
    first = len(f"{mark}k".encode(encoding))
    assert found[first:] == list(expected)[first:]
    assert found[-1] == f"6 {TOTAL_FLOPS * 2 // 5} complete"


def test_a_number_cut_short_in_the_last_column_is_not_counted(trace):
    rows = trace_rows(trace)
    names = sorted(rows[0], key=lambda name: name == "flops")
    text = csv_text([names, *([row[name] for name in names] for row in rows[:-1])])
    Path("cut.csv").write_text(text[:-2])
    assert mine("cut.csv")["flops"] == TOTAL_FLOPS - int(rows[-2]["flops"])


def test_a_cut_trace_says_where(trace):
    lines = trace.read_text().splitlines(keepends=True)
    result = run([tool("opscope-mine"), "-"], stdin="".join(lines[:9]) + lines[9][:20])
    assert "Incomplete: standard input is cut off in line 10" in result.stdout


@pytest.mark.parametrize("content", ["", "\ufeff", "\n \r\n,,\n"])
def test_an_empty_file_is_refused(content):
    assert refusal(content) == "bad.csv: the file is empty"


def zipped(name, data):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(name, data)
    return archive.getvalue()


PACKERS = {
    "gzip -dc": gzip.compress,
    "bzip2 -dc": bz2.compress,
    "xz -dc": lzma.compress,
    "unzip -p": lambda data: zipped("trace.csv", data),
    "zstd -dc": lambda data: (0xFD2FB528).to_bytes(4, "little") + data,
    "lz4 -dc": lambda data: (0x184D2204).to_bytes(4, "little") + data,
}


@pytest.mark.parametrize("unpack", PACKERS)
def test_a_compressed_file_gets_the_pipe_to_use(trace, unpack):
    assert f"{unpack} bad.csv | opscope-mine -" in refusal(PACKERS[unpack](trace.read_bytes()))


def test_the_suggested_pipe_works_as_given(trace):
    Path("it's a $trace.gz").write_bytes(gzip.compress(trace.read_bytes()))
    message = run([tool("opscope-mine"), "it's a $trace.gz"], check=False).stderr
    pipe = message[message.index("gzip -dc") :]
    path = f"{tool('opscope-mine').parent}:{os.environ['PATH']}"
    mined = run(["sh", "-c", f"{pipe.strip()} --report reuse"], env={"PATH": path})
    assert "15 BLAS calls" in mined.stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped("xl/workbook.xml", "<workbook/>"), "a spreadsheet workbook; save it as CSV"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"\x7fELF\x02\x01\x01\0\0\0", "binary data"),
        ("kind,process,detail\n".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        ("kind,process,detail\n".encode("utf-16-be"), "UTF-16 with no byte-order mark"),
        (b"name,age\nAda,36\n", "bad.csv:1: not an opscope trace"),
        ("\ufeffkind,process,detail\n".encode("utf-16-le") + b"\0\xdca\0", "2: the file starts as"),
    ],
)
def test_another_kind_of_file_is_named(content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize(
    ("column", "change", "cause"),
    [
        ("product", lambda _: "1.23457E+18", "a spreadsheet has rounded the fingerprints"),
        ("flops", lambda _: "1.64E+04", "a spreadsheet or data tool has rounded"),
        ("flops", lambda _: '"16,384"', "not a whole number in plain digits"),
        ("flops", lambda _: "16.384", "not a whole number in plain digits"),
        ("kind", str.title, 'kind is "Call", not a kind of row'),
        ("kind", lambda kind: kind + "!", 'kind is "call!", not a kind of row'),
        ("site", lambda site: '"' + site, "stray quote"),
        ("site", lambda site: site + '"', "field 6 has a stray quote"),
        ("site", lambda site: f'"{site}"x', "field 6 has a stray quote"),
        ("site", lambda site: site + ",", "the row has 29 fields where the header has 28"),
        ("site", lambda _: "\0\0\n", "zero bytes"),
    ],
)
def test_a_damaged_cell_is_refused_with_its_line_and_cause(trace, column, change, cause):
    text, line = edit_first_call(trace, column, change)
    message = refusal(text)
    assert message.startswith(f"bad.csv:{line}: ")
    assert cause in message


def test_a_stray_quote_near_the_end_is_not_taken_for_a_cut(trace):
    *lines, end = trace.read_text().splitlines(keepends=True)
    last_call = max(index for index, line in enumerate(lines) if line.startswith("call,"))
    assert "stray quote opens field 1" in refusal(
        "".join([*lines[:last_call], '"', lines[last_call].replace('"', ""), end])
    )


def test_a_stray_line_is_not_taken_for_a_title(trace):
    *lines, end = trace.read_text().splitlines(keepends=True)
    message = refusal("".join([*lines, "oops\n", end]))
    assert message == f"bad.csv:{len(lines) + 1}: the row has 1 field where the header has 28"


def test_two_columns_of_one_name_are_refused(trace):
    header, *rows = csv.reader(io.StringIO(trace.read_text()))
    message = refusal(csv_text([[*header, "FLOPS"], *([*row, 1] for row in rows)]))
    assert message == "bad.csv:1: the header has two columns named flops"


def test_files_that_cannot_be_joined_are_refused(trace):
    text = trace.read_text()
    assert "a header starts inside this row" in refusal(text[:-50] + text)
    assert "another header starts here and lacks the column kind" in refusal(
        text + TIDY_HEADER + "\n"
    )
    assert "different encodings" in refusal(text.encode() + text.encode("utf-16"))


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("1.634", 'earlier numbers have "," as their decimal mark'),
        ("1.634,25", "not a number in plain digits"),
        ("1 634,25", "not a number in plain digits"),
    ],
)
def test_thousands_separators_are_not_read_as_decimals(value, cause):
    start = "0;0;cpu;gauss;4;4;4;16;mm;lhs"
    message = refusal(
        f"{TIDY_HEADER.replace(',', ';')}\n{start};mean;0;0,5\n{start};l1;0;{value}\n"
    )
    assert message.startswith(f'bad.csv:3: value is "{value}"')
    assert cause in message


@pytest.mark.parametrize(
    ("start", "repeated", "cause"),
    [
        ("", "x", "standard input:1: the line is longer than the limit of 16 MiB"),
        ("kind,process,detail\n", "x", "standard input:2: the line is longer than the limit"),
        ("", "x," * 1024 + "\n", "input:1: the row has more than the limit of 1024 fields"),
        ("kind,process,detail\n", "x," * 1024 + "\n", "input:2: the row has more than the limit"),
        ('kind,process,detail\na,1,"', "a,1,b\n", "input:2: a stray quote opens field 3"),
        ("", "no header\n", "standard input:1: not an opscope trace"),
    ],
    ids=["long-header", "long-row", "wide-header", "wide-row", "open-quote", "no-header"],
)
def test_endless_input_past_a_limit_is_refused(start, repeated, cause):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    block = (repeated * (65536 // len(repeated))).encode()
    with subprocess.Popen([tool("opscope-mine"), "-"], **pipes) as miner:
        with pytest.raises(BrokenPipeError):
            miner.stdin.write(start.encode())
            for _ in range(400):
                miner.stdin.write(block)
        assert cause in miner.stderr.read().decode()
    assert miner.returncode == 2


def test_a_file_at_the_limits_is_read(trace):
    header, first, *rows = csv.reader(io.StringIO(trace.read_text()))
    spare = [""] * (1024 - len(header) - 1)
    table = [[*header, *spare, "big"], [*first, *spare, "x" * (15 << 20)]]
    Path("wide.csv").write_text(
        "title\n" * 100 + csv_text(table + [[*r, *spare, ""] for r in rows])
    )
    assert mine("wide.csv")["flops"] == TOTAL_FLOPS


def test_slow_reading_shows_progress_on_a_terminal_only_and_erases_it(trace):
    screen, terminal = pty.openpty()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": environment()}
    command = [tool("opscope-mine"), "-"]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, **pipes) as logged,
        subprocess.Popen(command, stderr=terminal, **pipes) as watched,
    ):
        os.close(terminal)
        for _ in range(300):
            for miner in (logged, watched):
                miner.stdin.write(trace.read_bytes())
                miner.stdin.flush()
            if select.select([screen], [], [], 0.2)[0]:
                break
        assert logged.communicate() == (watched.communicate()[0], b"")
    drawn = b""
    with contextlib.suppress(OSError), open(screen, "rb", buffering=0) as file:
        while chunk := file.read(4096):
            drawn += chunk
    _, *lines, eraser, rest = drawn.decode().split("\r")
    assert re.match(r"Reading standard input: [\d.]+ KiB", lines[0])
    assert (eraser, rest) == (" " * max(map(len, lines)), "")


def test_an_empty_value_is_not_taken_for_zero_or_nan():
    row = "0,0,cpu,gauss,4,4,4,16,mm,lhs,mean,0,"
    assert refusal(f"{TIDY_HEADER}\n{row}\n").startswith("bad.csv:2: value is empty")
    Path("nan.csv").write_text(f"{TIDY_HEADER}\n{row}nan\n")
    assert mine("nan.csv")["calls"] == 1
