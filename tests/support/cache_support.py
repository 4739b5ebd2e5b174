"""Running programs with the cache on, and reading what it did."""

import ctypes
import re
import struct
from dataclasses import dataclass
from pathlib import Path

from harness import host_errors, messages, need_file, need_python, run, run_shimmed
from host_checks import SCRIPTS

# These make what is served independent of the clock.
EVERYTHING = {"OPSCOPE_CACHE": "memory", "OPSCOPE_SERVE_ALL": "1"}
IN_FOLDER = EVERYTHING | {"OPSCOPE_CACHE": "folder"}
VERIFYING = {"OPSCOPE_VERIFY": "1"}

# An entry starts with its format, a checksum and the facts; docs/architecture.md has the layout.
FORMAT_BYTES, HEAD_BYTES = 24, 88


@dataclass
class Totals:
    """Summed over the closing lines of a run's processes."""

    served: int
    served_by_process: list
    in_part: int
    verified: int
    different: int
    most_bytes: float
    warnings: list


def totals(result):
    def figures(pattern):
        return [int(n.replace(",", "")) for n in re.findall(pattern, result.stderr)]

    def figure(pattern):
        return sum(figures(pattern))

    sizes = re.findall(r"used ([\d.,]+) ([KM])iB of memory", result.stderr)
    assert sizes, f"no closing line:\n{result.stderr}"
    served = figures(r": served ([\d,]+) call")
    return Totals(
        served=sum(served),
        served_by_process=served,
        in_part=figure(r"\(([\d,]+) in part"),
        verified=figure(r": verified ([\d,]+) call"),
        different=figure(r"of which ([\d,]+) differed"),
        most_bytes=max(
            float(n.replace(",", "")) * (1 << (10 if unit == "K" else 20)) for n, unit in sizes
        ),
        warnings=[line for line in messages(result) if not line.endswith("of memory")],
    )


def run_cached(command, settings, env=None, plain=None, **options):
    """Runs plain, unless that run is given, and then cached. Output and status must agree."""
    env = env or {}
    plain = plain or run(command, env=env, **options)
    cached = run_shimmed(command, env=env | settings, **options)
    assert cached.stdout.splitlines() == plain.stdout.splitlines()
    assert host_errors(cached) == host_errors(plain)
    return totals(cached)


def check_stale_outputs(family, library, *options, env):
    """Every repeat of a call that succeeded is served, and all memory is as without the cache."""
    need_file("/usr/include/lapacke.h", "liblapacke-dev")
    command = [need_python("numpy"), SCRIPTS / "stale_outputs.py", family, library, *options]
    plain = run(command, env=env)
    assert run_cached(command, EVERYTHING, env, plain).served >= int(plain.stdout.split()[-1]) > 0


def entries(folder="folder"):
    return sorted(Path(folder).glob("?" * 32 + ".opscope-entry"))


def forge(entry):
    """Changes one bit of a kept result, and gives it a checksum that fits."""
    xxhash = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed
    xxhash.restype = ctypes.c_uint64
    xxhash.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
    data = bytearray(entry.read_bytes())
    data[HEAD_BYTES + 16] ^= 1
    facts, block = bytes(data[FORMAT_BYTES + 8 : HEAD_BYTES]), bytes(data[HEAD_BYTES:])
    checksum = xxhash(block, len(block), xxhash(facts, len(facts), 0))
    struct.pack_into("<Q", data, FORMAT_BYTES, checksum)
    entry.write_bytes(data)
