"""A report replaces an earlier report, and nothing that was recorded."""

import csv
import gzip
import os
import resource
import shutil
import tempfile
from pathlib import Path

import pytest

from harness import ROOT, run, tool
from sample_inputs import csv_text, record_three_sites

FIXTURES = ROOT / "tests/fixtures"
MINE = [
    ["opscope-mine", "--format", name]
    for name in ("text", "json", "csv", "markdown", "html", "folded")
]
TIDY = ["opscope-mine", "--format", "tidy"]
CHECK = [
    ["opscope-check", "--max-reusable=99", "--format", name]
    for name in ("text", "json", "markdown", "github")
]


@pytest.fixture(autouse=True)
def trace(in_own_folder):
    record_three_sites(OPSCOPE_SKETCH="all")


def write(command, path, **options):
    return run([tool(command[0]), *command[1:], "-o", path, "trace.csv"], check=False, **options)


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def assert_refused(command, path, cause, **options):
    before = files()
    result = write(command, path, **options)
    assert result.returncode == 2 and cause in result.stderr, (command, result.stderr)
    assert files() == before


def through_a_spreadsheet(data):
    header, *rows = csv.reader(data.decode().splitlines())
    table = [["Our run"], [], [name.upper() for name in header][::-1], *(row[::-1] for row in rows)]
    return csv_text(table, delimiter=";", quoting=csv.QUOTE_ALL).encode("utf-16")


@pytest.mark.parametrize(
    "change", [bytes, through_a_spreadsheet, gzip.compress, lambda data: data[:300]]
)
@pytest.mark.parametrize("fixture", sorted(path.name for path in FIXTURES.glob("[ts]*.csv")))
def test_no_trace_or_baseline_is_overwritten(fixture, change):
    Path("kept").write_bytes(change((FIXTURES / fixture).read_bytes()))
    os.symlink("kept", "export.sites")
    for command in MINE[0], MINE[-1], TIDY, CHECK[0]:
        assert_refused(command, "kept", "left alone")
    assert_refused(TIDY, "export", "export.sites: ")


def test_a_report_replaces_any_other():
    topics = [[*MINE[2], "--report", topic] for topic in ("structure", "shapes", "motifs")]
    for command in *MINE, *topics, *CHECK, TIDY, TIDY:
        assert write(command, "report").returncode == 0
        assert Path("report").read_text() == write(command, "-").stdout
    assert sorted(os.listdir()) == ["report", "report.sites", "trace.csv"]


def test_a_tidy_trace_gives_way_only_to_another():
    write(TIDY, "tidy.csv")
    for path in "tidy.csv", "tidy.csv.sites":
        assert_refused(MINE[2], path, "tidy trace")


@pytest.mark.parametrize("command", [MINE[0], TIDY, CHECK[1]])
def test_a_failed_write_leaves_the_earlier_report(command):
    for name in "report", "report.sites":
        Path(name).write_text("earlier\n")
    small_files = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))}
    assert_refused(command, "report", "report: cannot write", **small_files)


def test_a_tidy_export_is_written_whole_or_not_at_all():
    Path("report").write_text("earlier\n")
    os.mkdir("report.sites")
    assert_refused(TIDY, "report", "report.sites: cannot write")


def test_links_modes_and_descriptors_stay():
    expected = write(MINE[0], "-").stdout
    os.symlink("real", "link")
    for _ in range(2):
        write(MINE[0], "link")
        Path("real").chmod(0o640)
    write(MINE[0], "link")
    assert Path("link").is_symlink() and Path("real").read_text() == expected
    assert Path("real").stat().st_mode & 0o777 == 0o640
    with open("open", "w+") as file:
        write(MINE[0], f"/dev/fd/{file.fileno()}", pass_fds=[file.fileno()])
        assert file.read() == expected


def test_a_files_own_mode_decides_and_not_its_folders():
    with tempfile.TemporaryDirectory() as folder:
        command = [shutil.copy(tool("opscope-mine"), folder), shutil.copy("trace.csv", folder)]
        user = {"user": 65534} if os.geteuid() == 0 else {}
        report = Path(folder, "report")
        report.touch()
        for folder_mode, mode, status in (0o555, 0o666, 0), (0o777, 0o444, 2):
            report.write_text("earlier\n")
            report.chmod(mode)
            os.chmod(folder, folder_mode)
            assert run([*command, "-o", report], check=False, **user).returncode == status
            assert ("Where the time went" in report.read_text()) == (status == 0)
