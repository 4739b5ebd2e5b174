"""opscope-run --prove gives every run the same input."""

import os
import random
import resource
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from harness import TIMEOUT_SECONDS, environment, run, tool
from launch_support import RUNTIME

PROVE = [str(tool("opscope-run")), "--prove", "--runs", "2"]

# Two pairs. Where the first run had to wait for its input, it comes on top of those.
TIMED_RUNS = 4


def prove_on(source: int, script: str) -> None:
    result = subprocess.run(
        [*PROVE, "sh", "-c", script],
        stdin=source,
        env=environment(RUNTIME),
        capture_output=True,
        timeout=TIMEOUT_SECONDS,
    )
    assert (result.returncode, result.stdout[:8]) == (0, b"The same"), result


def in_bash(line: str) -> subprocess.CompletedProcess[str]:
    """In the line, "$@" is the command that proves."""
    return run(["bash", "-c", line, "bash", *PROVE], env=RUNTIME, check=False)


def test_a_file_is_read_from_where_it_stood() -> None:
    Path("input").write_text("skipped\ndata\n")
    with open("input", "rb", buffering=0) as file:
        file.readline()
        prove_on(file.fileno(), "cat >> seen")
    assert Path("seen").read_text() == TIMED_RUNS * "data\n"


@pytest.mark.parametrize("size", [1, 65536, 3_000_001])
@pytest.mark.parametrize(
    "line",
    [
        """cat input | "$@" --compare out sh -c 'tee -a seen > out'""",
        """"$@" --compare out sh -c 'tee -a seen < "$0" > out' <(cat input)""",
    ],
    ids=["standard", "substituted"],
)
def test_a_pipe_is_replayed(line: str, size: int) -> None:
    data = random.Random(size).randbytes(size)
    Path("input").write_bytes(data)
    assert in_bash(line).returncode == 0
    assert Path("out").read_bytes() == data
    assert Path("seen").read_bytes() == (1 + TIMED_RUNS) * data


def test_an_empty_pipe_costs_no_run() -> None:
    source, writer = os.pipe()
    os.close(writer)
    prove_on(source, "cat >> seen; echo >> seen")
    os.close(source)
    assert Path("seen").read_text() == TIMED_RUNS * "\n"


@pytest.mark.parametrize("kind", ["pipe", "socket", "terminal"])
@pytest.mark.parametrize("reads", [False, True])
def test_an_input_that_never_closes(kind: str, reads: bool) -> None:
    source, writer = {
        "pipe": os.pipe,
        "socket": lambda: [end.detach() for end in socket.socketpair()],
        "terminal": lambda: reversed(os.openpty()),
    }[kind]()
    os.write(writer, b"data\n" if reads else b"")
    prove_on(source, "head -n 1 >> seen" if reads else "echo >> seen")
    os.close(source)
    os.close(writer)
    expected = (1 + TIMED_RUNS) * "data\n" if reads else TIMED_RUNS * "\n"
    assert Path("seen").read_text() == expected


def test_an_endless_pipe_is_kept_only_as_far_as_it_is_read() -> None:
    result = in_bash("""ulimit -f 2000; yes | "$@" sh -c 'head -c 100000 >> seen'""")
    assert result.returncode == 0, result
    assert Path("seen").read_text() == (1 + TIMED_RUNS) * 50_000 * "y\n"


def test_a_pipe_that_the_program_does_not_read_is_left_to_the_next_reader() -> None:
    result = in_bash("""seq 3 | while read -r n; do "$@" true > /dev/null && echo "$n"; done""")
    assert result.stdout == "1\n2\n3\n"


def test_input_that_cannot_be_kept_serves_one_run_and_proves_nothing() -> None:
    def set_limit() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    command = [*PROVE, "sh", "-c", "wc -c > out"]
    result = run(command, env=RUNTIME, stdin="x" * 500_000, check=False, preexec_fn=set_limit)
    assert (result.returncode, result.stdout) == (2, "")
    assert "its input cannot be kept" in result.stderr
    assert Path("out").read_text() == "500000\n"


def test_a_named_pipe_is_refused_before_any_run() -> None:
    os.mkfifo("fifo")
    result = in_bash('"$@" touch ran fifo')
    assert (result.returncode, os.listdir()) == (2, ["fifo"])
    assert "fifo is a named pipe" in result.stderr


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, -2), (signal.SIGWINCH, 0)])
def test_only_a_signal_that_asks_for_an_end_interrupts(number: int, status: int) -> None:
    command = [*PROVE, "sh", "-c", "echo >&2; cat"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command, env=environment(RUNTIME), start_new_session=True, **pipes
    ) as job:
        job.stderr.readline()
        os.killpg(job.pid, number)
        job.communicate(timeout=TIMEOUT_SECONDS)
    assert job.returncode == status


@pytest.mark.parametrize("size", [1, 1_000_000])
def test_output_before_a_write_to_dev_stdout_is_compared(size: int) -> None:
    script = f'echo "$OPSCOPE_CACHE"; head -c {size} /dev/zero; echo done >/dev/stdout'
    result = run([*PROVE, "sh", "-c", script], env=RUNTIME, check=False)
    assert (result.returncode, result.stdout[:9]) == (1, "Different")


def test_the_cache_is_not_blamed_for_the_order_of_output() -> None:
    script = 'if [ "$OPSCOPE_CACHE" ]; then echo b; echo a; else echo a; echo b; fi'
    result = run([*PROVE, "sh", "-c", script], env=RUNTIME, check=False)
    assert result.returncode == 2 and "another order" in result.stdout
