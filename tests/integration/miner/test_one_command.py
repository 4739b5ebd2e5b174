"""opscope: recording and reporting at once, its subcommands, diff and completion."""

import json
import re
import shutil
import signal
from pathlib import Path

import pytest
from pytest import approx

from check_support import end_run, record, save
from harness import mine, need_python, program, run, tool
from sample_inputs import write_clocked_trace

OPSCOPE = tool("opscope")


@pytest.mark.parametrize(
    ("ending", "status"), [("", 0), ("exit 3", 3), ("kill $$", -signal.SIGTERM)]
)
def test_it_reports_on_standard_error_and_passes_on_the_status(ending, status):
    script = f'"$0" encode:5 >/dev/null; echo mine; {ending}'
    result = run([OPSCOPE, "sh", "-c", script, program("check_work")], check=False)
    assert (result.returncode, result.stdout) == (status, "mine\n")
    assert "Where the time went" in result.stderr
    assert ("only a part of its work" in " ".join(result.stderr.split())) == bool(status)
    assert mine("trace.csv")["calls"] == 5


def test_it_reports_on_all_the_traces_that_it_names():
    command = ["sh", "-c", '"$0" encode:2; "$0" encode:3', program("check_work")]
    result = run([OPSCOPE, "-o", "t%p.csv", "--format=json", *command], env={"OPSCOPE_QUIET": 1})
    assert json.loads(result.stderr)["calls"] == 5


def test_a_rank_leaves_the_report_to_the_miner():
    result = run([OPSCOPE, program("check_work"), "encode:2"], env={"PMI_RANK": 0, "PMI_SIZE": 2})
    assert "opscope mine" in result.stderr and "Where the time went" not in result.stderr


def test_a_program_with_a_commands_name():
    shutil.copy(program("check_work"), "run")
    run([OPSCOPE, "./run", "encode:2"])
    run([OPSCOPE, "--", "run", "encode:3"], env={"PATH": Path.cwd()})
    assert mine()["calls"] == 3


@pytest.mark.parametrize("arguments", [[], ["--format=pdf", "touch", "ran"], ["--no", "true"]])
def test_bad_usage_runs_nothing(arguments):
    result = run([OPSCOPE, *arguments], check=False)
    assert result.returncode == 2 and "Try 'opscope --help'" in result.stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["record", "mine", "check", "run"])
def test_a_subcommand_is_the_released_command(name):
    def outcome(*command):
        result = run([*command, "--version", "--help"], check=False)
        usage = run([*command, "--no"], check=False)
        return [result.stdout, usage.stderr, usage.returncode]

    released = str(outcome(tool(f"opscope-{name}"))).replace(f"opscope-{name}", f"opscope {name}")
    assert str(outcome(OPSCOPE, name)) == released


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("opscope|m", "mine"),
        ("opscope|--w", "--watch"),
        ("opscope|mine|--format|h", "html"),
        ("opscope|mine|--report|=|s", "structure shapes"),
        ("opscope-mine|t.csv|--to", "--top --tolerance"),
        ("opscope|check|--max-flops", "--max-flops-rise --max-flops-fall"),
        ("opscope|run|-o|t.csv|--allow-r", "--allow-rounding"),
        ("opscope-run|./app|--al", ""),
        ("opscope|mine|-o|", ""),
    ],
)
def test_bash_completes(line, offered):
    script = """
        source <("$0" --completion)
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        read -r _ _ _ _ completer _ < <(complete -p "$1")
        "$completer" "$1" "${COMP_WORDS[-1]}"
        echo "${COMPREPLY[@]}"
    """
    assert run(["bash", "-c", script, OPSCOPE, *line.split("|")]).stdout == offered + "\n"


def diff(*arguments):
    return json.loads(run([OPSCOPE, "diff", "--format=json", *arguments]).stdout)


def test_diff_follows_lines_that_an_edit_has_moved():
    start = "import numpy as np\na, b, v = np.ones((90, 90)), np.eye(70), np.ones(90)\n"
    scripts = {
        "before": "for _ in range(8): a @ a\nb @ b\nnp.linalg.solve(b, b[0])\n",
        "after": "\n\na @ a\nb @ b\na @ v\n",
    }
    for name, script in scripts.items():
        Path("job.py").write_text(start + script)
        run([OPSCOPE, "record", "-o", f"{name}.csv", need_python("numpy"), "job.py"])
    found = diff("before.csv", "after.csv")
    changes = {
        tuple((line[side]["line"], line[side]["calls"]) for side in scripts)
        for line in found["lines"]
    }
    assert changes == {((3, 8), (5, 1)), ((5, 1), (None, 0)), ((None, 0), (7, 1))}
    text = run([OPSCOPE, "diff", "before.csv", "after.csv"]).stdout
    assert re.search(r"job.py:5 \(was 3\) +8 -> 1 +-10.2 MFLOP", text)
    assert "job.py:5 (gone)" in text and "job.py:7 (new)" in text


def test_diff_gives_seconds_of_the_run():
    write_clocked_trace("before.csv", [(0, 10, 6, 0)] * 2)
    write_clocked_trace("after.csv", [(0, 5, 1, 0)], seconds=5)
    (line,) = diff("before.csv", "after.csv")["lines"]
    assert (line["before"]["seconds"], line["after"]["seconds"]) == approx((6, 1))
    text = run([OPSCOPE, "diff", "before.csv", "after.csv"]).stdout
    assert text.startswith(
        "The lines that changed take 5 s less.\nThe whole run went from 10 s to 5"
    )


def test_diff_of_summaries_goes_by_flops():
    before = save("before.csv", record("a.csv", "encode:8"))
    assert "same linear algebra" in run([OPSCOPE, "diff", before, "a.csv"]).stdout
    (line,) = diff(before, record("b.csv", "encode:2"))["lines"]
    assert (line["before"]["flops"], line["after"]["seconds"]) == (4 * line["after"]["flops"], None)


def test_diff_calls_missing_work_no_gain():
    files = record("a.csv", "encode:8"), end_run(record("b.csv", "encode:2"), "status=1")
    assert not diff(*files)["comparable"]
    assert run([OPSCOPE, "diff", *files]).stdout.startswith("The runs cannot be compared")
    assert run([OPSCOPE, "diff", "a.csv", "none.csv"], check=False).returncode == 2
