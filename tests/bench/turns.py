"""Times programs against each other on a noisy machine, by letting them take turns.

Its speed can drift by a fifth from one second to the next. So the programs run side by side, but
only one at a time: each gets 20 ms and is then stopped. A program's time is the wall-clock time of
its own turns, from its line "start" to its line "end" if it prints those, or else to its exit.
"""

import os
import select
import signal
import subprocess
import time

TURN_SECONDS = 0.02


class Run:
    def __init__(self, command, env=None, threads=1):
        self.command, self.env, self.threads = [str(word) for word in command], env or {}, threads

    def start(self, trace):
        inherited = {key: value for key, value in os.environ.items() if "OPSCOPE_" not in key}
        single = {f"{library}_NUM_THREADS": 1 for library in ("OPENBLAS", "MKL", "OMP")}
        # Julia's libuv would otherwise have a kernel thread spin at the start of each turn.
        steady = {"UV_USE_IO_URING": 0}
        settings = inherited | single | steady | {"OPSCOPE_TRACE": trace} | self.env
        self.process = subprocess.Popen(
            self.command,
            env={key: str(value) for key, value in settings.items()},
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        os.killpg(self.process.pid, signal.SIGSTOP)
        if self.threads == 1:
            # Cores can differ in speed, so all single-threaded runs share one.
            os.sched_setaffinity(self.process.pid, {max(os.sched_getaffinity(0))})
        self.output, self.clock, self.marks = b"", 0, {}

    def take_turn(self):
        """False once the program has ended."""
        began = time.perf_counter()
        os.killpg(self.process.pid, signal.SIGCONT)
        pipe = self.process.stdout.fileno()
        ready = select.select([pipe], [], [], TURN_SECONDS)[0]
        os.killpg(self.process.pid, signal.SIGSTOP)
        self.clock += time.perf_counter() - began
        data = os.read(pipe, 1 << 16) if ready else None
        self.output += data or b""
        for line in self.output.splitlines():
            self.marks.setdefault(line, self.clock)
        return data != b""

    def finish(self):
        os.killpg(self.process.pid, signal.SIGCONT)
        _, status, usage = os.wait4(self.process.pid, 0)
        self.process.returncode = os.waitstatus_to_exitcode(status)
        self.process.stdout.close()
        if self.process.returncode:
            raise SystemExit(f"{self.command} exited with {self.process.returncode}")
        self.seconds = self.marks.get(b"end", self.clock) - self.marks.get(b"start", 0)
        self.peak_bytes, self.user_seconds = usage.ru_maxrss * 1024, usage.ru_utime
        self.disk_bytes = usage.ru_inblock * 512


def race(*runs):
    """Runs them all to their end, and returns their seconds."""
    traces = [f"trace{number}.csv" for number in range(len(runs))]
    waiting = []
    try:
        for run, trace in zip(runs, traces, strict=True):
            run.start(trace)
            waiting.append(run)
        while waiting:
            for run in list(waiting):
                if not run.take_turn():
                    waiting.remove(run)
                    run.finish()
    finally:
        for run in waiting:
            os.killpg(run.process.pid, signal.SIGKILL)
    for trace in filter(os.path.exists, traces):
        os.unlink(trace)
    return [run.seconds for run in runs]
