"""The folder that processes and later runs share."""

import os
import random
import resource
import shutil
import stat
import subprocess
import textwrap
import time
from pathlib import Path

import pytest

from cache_support import HEAD_BYTES, IN_FOLDER, entries, run_cached
from harness import SYSTEM_LIBRARIES, environment, need_file, need_python, run, shim_environment
from host_checks import blas_file, host, using_lapack

ENTRY_BYTES = 132 << 10


def once_each(count, settings=None, env=None, **options):
    command = [host("cached"), "once_each", count]
    return run_cached(
        command, IN_FOLDER | (settings or {}), env or using_lapack("openblas"), **options
    )


def test_a_second_run_is_served_from_a_private_folder():
    assert once_each(5, {"OPSCOPE_CACHE": "new/folder"}).served == 0
    assert once_each(5, {"OPSCOPE_CACHE": "new/folder"}).served == 5
    assert len(entries("new/folder")) == 5
    for path in Path("new/folder"), *Path("new/folder").iterdir():
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_costly_results_are_filed_unasked():
    for served in 0, 3:
        assert once_each(3, {"OPSCOPE_SERVE_ALL": None}, using_lapack("netlib")).served == served


@pytest.mark.parametrize(
    "other",
    [{"OPENBLAS_NUM_THREADS": 2}, {"OPENBLAS_CORETYPE": "Prescott"}, "netlib"],
    ids=["threads", "kernels", "library"],
)
def test_another_setup_gets_none_of_the_results(other):
    once_each(3)
    env = using_lapack("netlib") if other == "netlib" else using_lapack("openblas") | other
    assert once_each(3, env=env).served == 0


def test_a_library_that_was_replaced_gets_none_of_the_results():
    Path("libraries").mkdir()
    env = using_lapack("netlib")
    original = Path(env["LD_LIBRARY_PATH"].split(":")[1]) / "libblas.so.3"
    env["LD_LIBRARY_PATH"] = f"{Path('libraries').resolve()}:{env['LD_LIBRARY_PATH']}"
    for _ in range(2):
        shutil.copyfile(original, "libraries/libblas.so.3")
        assert [once_each(2, env=env).served for _ in range(2)] == [0, 2]


def run_script(script, *arguments, env=None):
    command = [need_python("numpy"), "-c", textwrap.dedent(script), *arguments]
    return run_cached(command, IN_FOLDER, env).served


def test_the_lapack_behind_lapacke_is_part_of_the_key():
    lapacke = need_file(SYSTEM_LIBRARIES / "liblapacke.so.3", "liblapacke-dev")
    script = """
        import ctypes, hashlib, random, sys
        random.seed(0)
        a = (ctypes.c_double * 10_000)(*(random.random() for _ in range(10_000)))
        ctypes.CDLL(sys.argv[1]).LAPACKE_dgetrf(102, 100, 100, a, 100, (ctypes.c_int * 100)())
        print(hashlib.md5(a).hexdigest())
    """
    over_openblas = f"{SYSTEM_LIBRARIES / 'lapack'}:{blas_file('openblas').parent}"
    for env in using_lapack("openblas"), {"LD_LIBRARY_PATH": over_openblas}:
        assert [run_script(script, lapacke, env=env) for _ in range(2)] == [0, 1]


SETTING_SCRIPT = """
    import ctypes, hashlib, os, random, sys
    library, name, value, moment = sys.argv[1:]
    os.environ.update({name: value} if moment == "early" else {})
    gemm = ctypes.CDLL(library).dgemm_
    os.environ.update({name: value} if moment == "late" else {})
    random.seed(0)
    a, c = ((ctypes.c_double * 10_000)(*(random.random() for _ in range(10_000))) for _ in "ac")
    n, one = ctypes.byref(ctypes.c_int(100)), ctypes.byref(ctypes.c_double(1))
    gemm(b"N", b"N", n, n, n, one, a, n, a, n, one, c, n)
    print(hashlib.md5(c).hexdigest())
"""


@pytest.mark.parametrize(
    ("library", "name", "value"),
    [("libblis.so.4", "BLIS_ARCH_DEBUG", "0"), ("libopenblas.so.0", "OPENBLAS_BLOCK_FACTOR", "50")],
)
def test_a_variable_that_a_script_sets_is_part_of_the_key(library, name, value):
    need_file(SYSTEM_LIBRARIES / library, "libblis4-openmp")
    moments = "never", "early", "never", "early"
    served = [run_script(SETTING_SCRIPT, library, name, value, moment) for moment in moments]
    assert served == [0, 0, 1, 1]


@pytest.mark.parametrize(("name", "moment"), [("libblis.so.4", "late"), ("libblas.so.3", "never")])
def test_a_library_whose_state_cannot_be_known_files_nothing(name, moment):
    """Debian's BLIS has none of its own functions under the second name."""
    run_script(SETTING_SCRIPT, blas_file("blis").with_name(name), "BLIS_ARCH_DEBUG", 0, moment)
    assert entries() == []


def flip(entry, place):
    data = bytearray(entry.read_bytes())
    data[place] ^= 1
    entry.write_bytes(data)


def replace_with(make):
    return lambda entry: (entry.unlink(), make(entry))


DAMAGE = {
    "a bit of the result": lambda entry: flip(entry, -1),
    "a bit of the flags": lambda entry: flip(entry, HEAD_BYTES - 24),
    "another version": lambda entry: flip(entry, 8),
    "cut": lambda entry: os.truncate(entry, 70000),
    "empty": lambda entry: os.truncate(entry, 0),
    "longer": lambda entry: os.truncate(entry, 1 << 40),
    "another entry": lambda entry: shutil.copyfile(entries()[1], entry),
    "a pipe": replace_with(os.mkfifo),
    "a link": replace_with(lambda entry: entry.symlink_to("/dev/zero")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_a_miss_and_is_mended(damage):
    once_each(3)
    DAMAGE[damage](entries()[0])
    done = once_each(3)
    assert (done.served, done.warnings) == (2, [])
    assert once_each(3).served == 3


@pytest.mark.parametrize("mode", [0o770, 0o702])
def test_a_folder_that_others_can_write_to_is_refused(mode):
    once_each(3)
    Path("folder").chmod(mode)
    done = once_each(5)
    assert (done.served, len(entries())) == (0, 3)
    (warning,) = done.warnings
    assert "others can write to it" in warning


def test_a_failed_write_is_one_warning_and_leaves_nothing():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    command = [host("cached"), "cycle", 3]
    done = run_cached(command, IN_FOLDER, preexec_fn=limit_files)
    (warning,) = done.warnings
    assert "cannot write to the cache folder folder: File too large" in warning
    assert done.served == 27
    assert [path.name for path in Path("folder").iterdir()] == ["usage.opscope-count"]


def test_it_keeps_to_its_cap_and_deletes_only_its_own_files():
    Path("folder/inner").mkdir(parents=True, mode=0o700)
    Path("folder").chmod(0o700)
    others = [
        Path("folder", name) for name in ("notes.txt", "a" * 32, "x.opscope-entry", "inner/b")
    ]
    for path in others:
        path.write_bytes(b"mine" * 100_000)
        os.utime(path, (0, 0))
    once_each(12)
    for entry in entries():
        os.utime(entry, (0, 0))
    cap = {"OPSCOPE_FOLDER_SIZE": 8 * ENTRY_BYTES}
    netlib = using_lapack("netlib")
    assert once_each(20, cap, netlib).served == 0
    assert len(entries()) == 8 and all(entry.stat().st_mtime > 0 for entry in entries())
    # A run that is larger than the cap keeps a part for the next.
    assert once_each(20, cap, netlib).served == 8
    assert all(path.read_bytes() == b"mine" * 100_000 for path in others)


def test_writers_are_killed_while_others_read():
    chance, env = random.Random(1), using_lapack("openblas")
    command = [str(host("cached")), "once_each", "40"]
    expected = run(command, env=env).stdout
    cap = 30 * ENTRY_BYTES
    settings = IN_FOLDER | {"OPSCOPE_FOLDER_SIZE": cap, "OPSCOPE_CACHE_SIZE": 1}

    def start():
        cached = environment(shim_environment(env | settings))
        return subprocess.Popen(
            command, env=cached, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )

    for _ in range(8):
        reader = start()
        while reader.poll() is None:
            with start() as writer:
                time.sleep(chance.uniform(0.002, 0.05))
                writer.kill()
            for entry in chance.sample(entries(), len(entries()) // 2):
                entry.unlink(missing_ok=True)
        output, errors = reader.communicate()
        assert (reader.returncode, output, errors.count("\n")) == (0, expected, 1), errors
        assert sum(path.stat().st_size for path in Path("folder").iterdir()) <= cap
    Path("folder/usage.opscope-count").write_text("damaged")
    once_each(20, settings | {"OPSCOPE_FOLDER_SIZE": "1G"})
    assert once_each(20, settings).served == 20
