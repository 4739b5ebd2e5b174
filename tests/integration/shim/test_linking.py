"""What the shim exports and needs, and which real function it picks."""

import re
import shutil
from pathlib import Path

import pytest

from harness import SHIM, messages, mine, need_command, profile, run, run_shimmed, run_unharmed
from host_checks import QUIET, figures, host, library

HOOKS = {"_exit", "_Exit", "execv", "execve", "execvp", "execvpe", "execl", "execlp", "execle"}
LOADER_HOOKS = {"__gmon_start__", "dlopen", "dlsym", "dladdr", "dladdr1", "__asan_default_options"}
HOOKS |= {"daemon", "kill"}
OWN = {"label", "restart", "is_recording", "share_totals", "read_totals", "trace_path"}
OPTIONAL_HOOKS = {"fexecve", "execveat"}

PLUGIN_PACKAGES = {"netlib": "libblas3", "openblas64": "libopenblas64-0-pthread"}


@pytest.mark.unsanitized
def test_exports():
    listing = run([need_command("nm", "binutils"), "-D", "--defined-only", SHIM]).stdout
    exported = {line.split()[-1] for line in listing.splitlines()}
    own = {name for name in exported if name.startswith("opscope_")}
    assert own >= {f"opscope_{name}" for name in OWN}
    assert exported - own - OPTIONAL_HOOKS == HOOKS | LOADER_HOOKS


@pytest.mark.unsanitized
def test_it_needs_only_the_c_library():
    listing = run([need_command("readelf", "binutils"), "--dynamic", SHIM]).stdout
    needed = {name for name in re.findall(r"NEEDED.*\[(.*)\]", listing) if "ld-linux" not in name}
    # Before glibc 2.34, these two were libraries of their own.
    assert needed - {"libdl.so.2", "libpthread.so.0"} == {"libc.so.6"}


def test_without_libdw_it_says_so_once_and_gives_module_and_offset():
    Path("libdw.so.1").touch()
    env = QUIET | {"LD_LIBRARY_PATH": Path.cwd()}
    (warning,) = messages(run_unharmed([host("lifetime")], env=env))
    assert "libdw" in warning
    report = mine()
    assert report["calls"] == 6
    assert all("+0x" in site["site"] for site in report["sites"])


def test_two_copies_of_the_shim_count_each_call_once():
    copy = Path(shutil.copy(SHIM, "libcopy.so")).resolve()
    run_shimmed([host("processes"), "exec", "execv"], env={"LD_PRELOAD": copy})
    assert mine()["calls"] == 3 + 2


def load(*steps):
    """The loader's command for steps such as "+netlib" and "-netlib"."""
    paths = [library(f"plugin_{s[1:]}", PLUGIN_PACKAGES.get(s[1:], "OpenBLAS")) for s in steps]
    return [host("loader"), *(f"{step[0]}{path}" for step, path in zip(steps, paths, strict=True))]


def assert_plugin_runs(count):
    assert figures(mine()["sites"]).keys() == {"sgemm", "sgemv"}
    assert figures(mine()["sites"])["sgemm"] == (count, count * 2 * 24**3, count - 1)
    assert figures(mine()["sites"])["sgemv"][:2] == (count, count * 2 * 24**2)


@pytest.mark.parametrize("name", ["openblas", "netlib", "openblas64"])
def test_a_blas_that_only_a_plugin_can_see(name):
    run_unharmed(load(f"+{name}", f"+{name}"))
    assert_plugin_runs(2)


@pytest.mark.parametrize("order", [1, -1])
def test_plugins_keep_their_own_libraries(order):
    steps = ["+netlib", "+openblas", "+openblas64"][::order] * 2
    digests = run_unharmed(load(*steps)).stdout.split()
    assert digests[steps.index("+netlib")] != digests[steps.index("+openblas")]
    assert_plugin_runs(6)


# The loader tends to put each plugin where the last one was.
def test_plugins_keep_their_own_libraries_across_dlclose():
    names = ["netlib", "openblas", "openblas64", "netlib", "openblas64", "openblas"]
    output = run_unharmed(load(*(sign + name for name in names for sign in "+-"))).stdout
    assert output.count("unloaded") == len(names)
    assert_plugin_runs(len(names))
    modules = {site["stack"][0]["module"].split("/")[-1] for site in mine()["sites"]}
    assert modules == {f"libplugin_{name}.so" for name in names}


@pytest.mark.parametrize(
    ("steps", "winner"),
    [
        ("=openblas *netlib +openblas", "openblas"),
        ("=openblas64 *netlib +openblas64", "openblas64"),
        ("=netlib *openblas +netlib", "netlib"),
        ("*netlib =openblas +openblas", "netlib"),
    ],
)
def test_a_global_blas_serves_only_the_plugins_that_come_after_it(steps, winner):
    assert run_unharmed(load(*steps.split())).stdout == run(load(f"+{winner}")).stdout
    assert_plugin_runs(1)


def test_a_preloaded_blas_overrides_a_plugins_own():
    env = {"LD_PRELOAD": library("plugin_netlib", "libblas3")}
    assert run(load("+openblas"), env=env).stdout != run(load("+openblas")).stdout
    assert profile(load("+openblas"), env=env)["calls"] == 2


def test_a_name_with_no_real_function_is_the_loaders_error():
    assert "undefined symbol: sgemm_" in run_unharmed(load("+unlinked"), status=127).stderr
