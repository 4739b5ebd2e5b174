"""Hosts that get at a mock BLAS in every way that the loader offers, built as users build them.

A test class derives from BindingCases, and has a fixture `cases` that gives a built Workshop.
"""

import pytest

from harness import mine, run, run_unharmed
from host_checks import SOURCES


class Workshop:
    """Builds in a folder, and runs, with this machine's compiler."""

    compiler = "cc"

    def __init__(self, folder):
        self.folder = folder

    def program(self, name, source, *flags):
        search = ["-L.", "-Wl,--no-as-needed,--disable-new-dtags,-rpath,$ORIGIN"]
        command = [self.compiler, "-O2", "-D_GNU_SOURCE", SOURCES / "binding" / source, "-o", name]
        run([*command, *search, *flags, "-ldl"], cwd=self.folder)
        return self.folder / name

    def library(self, name, source, *flags):
        return self.program(name, source, "-shared", "-fPIC", *flags)

    def build_cases(self):
        (self.folder / "private").mkdir()
        (self.folder / "versions").write_text("OLD {}; NEW {} OLD;")
        mocks = {
            "mock1": "",
            "mock2": "-DANSWER=2",
            "bare": "-DANSWER=3 -nostartfiles",
            "sysv": "-DANSWER=4 -Wl,--hash-style=sysv",
            "indirect": "-DANSWER=5 -DINDIRECT",
            "versioned": "-DANSWER=6 -DVERSIONED -Wl,--version-script=versions",
            "executable_symbols": "-DANSWER=7 -Wl,-z,noseparate-code",
        }
        for name, flags in mocks.items():
            self.library(f"lib{name}.so", "mock_blas.c", *flags.split())
        plugins = {
            "libplugin1.so": "-lmock1",
            "libplugin2.so": "-lmock2",
            "libplugin_bare.so": "-lbare -nostartfiles",
            "libplugin_sysv.so": "-lsysv",
            "libplugin_indirect.so": "-lindirect",
            "libplugin_no_plt.so": "-lmock1 -fno-plt",
            "libplugin_early.so": "-lmock1 -DCALLS_EARLY -Wl,-z,now,-z,relro",
            "private/libhidden.so": "-lmock2",
        }
        for name, flags in plugins.items():
            self.library(name, "plugin.c", *flags.split())
        self.library("libopener.so", "opener.c", "-Wl,--enable-new-dtags,-rpath,$ORIGIN/private")
        self.library("libearly_opener.so", "opener.c", "-DOPENS_EARLY")
        self.library("libinterposer.so", "interposer.c")
        self.program("opening", "opening_host.c", "-pthread")
        self.program("opening_early", "opening_host.c", "-pthread", "-learly_opener")
        self.program("opening_gprof", "opening_host.c", "-pthread", "-pg", "-rdynamic")
        self.program("linked", "linked_host.c", "-lmock1", "-fPIE", "-pie")
        self.program("linked_fixed", "linked_host.c", "-lmock1", "-fno-pie", "-no-pie")
        self.program("interposed", "linked_host.c", "-linterposer", "-lmock1")
        return self

    def command(self, line):
        name, *arguments = line.split()
        return [self.folder / name, *arguments]

    def record(self, line, env=None):
        """Checks that the shim leaves the command unharmed, and returns its shimmed run."""
        # A sanitizer's dlopen searches as if the runtime were the caller.
        return run_unharmed(self.command(line), env={"LD_LIBRARY_PATH": self.folder} | (env or {}))


def unsanitized(*values):
    return pytest.param(*values, marks=pytest.mark.unsanitized)


class BindingCases:
    @pytest.mark.parametrize(
        ("command", "output", "calls"),
        [
            ("opening tail_calls", "1 2", 2),
            ("opening lazy_tail_calls", "1 2", 2),
            ("opening by_handle libmock1.so", "1", 1),
            unsanitized("opening deep_binding", "1", 1),
            ("opening call libmock2.so inner_call", "2", 1),
            ("opening call libplugin_early.so early_call", "2", 2),
            unsanitized("opening call libopener.so", "2", 1),
            ("opening call libplugin_bare.so", "3", 1),
            ("opening call libplugin_sysv.so", "4", 1),
            ("opening call libplugin_indirect.so", "5", 1),
            ("opening call libplugin_no_plt.so", "1", 1),
            ("opening by_version libversioned.so", "16 6", 2),
            ("opening by_handle libexecutable_symbols.so", "7", 1),
            ("opening load_cycles", "0", 6000),
            ("opening_early reload", "1 2", 2),
            unsanitized("opening_gprof call", "1", 1),
            ("linked weak_probe", "narrow 1", 1),
            ("linked dlsym_probe", "narrow 1", 1),
            ("linked batch_probe", "narrow 1", 1),
            unsanitized("linked fibre", "341", 1),
            ("linked which_library", "libmock1.so cblas_dgemm 1 1 1", 1),
            ("linked_fixed which_library", "linked_fixed cblas_dgemm 1 1 1", 1),
            ("interposed which_library", "libinterposer.so cblas_dgemm 1 1 101", 1),
        ],
    )
    def test_the_host_gets_its_own_blas_and_is_counted(self, cases, command, output, calls):
        assert cases.record(command).stdout.split() == output.split()
        report = mine()
        assert (report["calls"], report["flops"], report["complete"]) == (calls, 2 * calls, True)

    def test_namesakes_are_left_alone(self, cases, tmp_path):
        assert cases.record("opening namesakes libmock1.so").stdout == "20 30 7\n"
        assert not (tmp_path / "trace.csv").exists()
