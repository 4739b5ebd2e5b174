"""The product built with clang, and for AArch64, with warnings as errors."""

import json
import os
import shutil
from pathlib import Path

import pytest

from binding_cases import BindingCases, Workshop
from check_support import judge, save
from harness import CACHE, ROOT, host_errors, need_command, run, tool
from install_support import WORK, assert_finds_the_repeats, assert_is_whole, run_main_job

TRIPLET = "aarch64-linux-gnu"
ARM64_PACKAGES = ["libjansson-dev", "libdw1", "libopenblas-serial-dev"]


def build_and_install(folder, *settings, env=None):
    settings = ["-DBUILD_TESTING=OFF", "-DOPSCOPE_WERROR=ON", *settings]
    run(["cmake", "-S", ROOT, "-B", folder / "build", *settings], env=env)
    run(["cmake", "--build", folder / "build", "--parallel", os.cpu_count()], timeout=900)
    run(["cmake", "--install", folder / "build", "--prefix", folder / "prefix"])
    return folder / "prefix"


def test_built_with_clang():
    prefix = build_and_install(Path.cwd(), f"-DCMAKE_C_COMPILER={need_command('clang')}")
    run_main_job(prefix)
    assert_is_whole(prefix)


def arm64_sysroot(scratch):
    """Debian's arm64 libraries, fetched once with a private apt state and unpacked in the cache."""
    sysroot = CACHE / "arm64"
    stamp = sysroot / "made-from"
    if stamp.exists() and stamp.read_text().split() == ARM64_PACKAGES:
        return sysroot
    for part in "lists", "archives":
        (scratch / part / "partial").mkdir(parents=True)
    (scratch / "status").touch()
    settings = ["APT::Architecture=arm64", "APT::Architectures::=arm64", "Debug::NoLocking=1"]
    settings += [f"Dir::State={scratch}", f"Dir::State::status={scratch}/status"]
    settings += [f"Dir::Cache={scratch}", f"Dir::Cache::archives={scratch}/archives"]
    apt = [need_command("apt-get"), "--quiet", *(f"-o{setting}" for setting in settings)]
    run([*apt, "update"])
    run([*apt, "install", "--yes", "--download-only", "--no-install-recommends", *ARM64_PACKAGES])
    shutil.rmtree(sysroot, ignore_errors=True)
    sysroot.mkdir(parents=True)
    for package in scratch.glob("archives/*.deb"):
        # The C library must be the one that the cross compiler links against.
        if not package.name.startswith("libc6"):
            run(["dpkg-deb", "--extract", package, sysroot])
    stamp.write_text(" ".join(ARM64_PACKAGES))
    return sysroot


class Arm64:
    """An installation for AArch64, and a way to build and run programs beside it."""

    def __init__(self, folder):
        self.compiler = need_command(f"{TRIPLET}-gcc", f"gcc-{TRIPLET}")
        self.qemu = need_command("qemu-aarch64", "qemu-user")
        sysroot = arm64_sysroot(folder / "apt")
        libraries = sysroot / "usr/lib" / TRIPLET
        folders = [libraries / "openblas-serial", libraries, sysroot / "lib" / TRIPLET]
        self.library_path = ":".join(map(str, folders))
        self.pkg_config = {
            "PKG_CONFIG_LIBDIR": ":".join(f"{path}/pkgconfig" for path in folders),
            "PKG_CONFIG_SYSROOT_DIR": sysroot,
        }
        self.prefix = build_and_install(
            folder,
            "-DCMAKE_SYSTEM_NAME=Linux",
            "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
            f"-DCMAKE_C_COMPILER={self.compiler}",
            f"-DCMAKE_EXE_LINKER_FLAGS=-Wl,-rpath-link,{self.library_path}",
            env=self.pkg_config,
        )

    def compile(self, source, *flags):
        blas = run(["pkg-config", "--cflags", "--libs", "openblas"], env=self.pkg_config).stdout
        flags = [*flags, "-I", self.prefix / "include", f"-Wl,-rpath-link,{self.library_path}"]
        run([self.compiler, "-g", *flags, source, "-o", "app", *blas.split(), "-lm"])

    def emulate(self, *command, **options):
        loader = ["-L", f"/usr/{TRIPLET}", "-E", f"LD_LIBRARY_PATH={self.library_path}"]
        return run([self.qemu, "-cpu", "max,pauth-impdef=on", *loader, *command], **options)

    def record(self, *command):
        # Not opscope-record: an emulated program can start another only through binfmt_misc.
        shim = self.prefix / "lib/libopscope_shim.so"
        return self.emulate("-E", f"LD_PRELOAD={shim}", *command)

    def mine(self):
        return json.loads(self.emulate(self.prefix / "bin/opscope-mine", "--format=json").stdout)


@pytest.fixture(scope="module")
def arm64(tmp_path_factory):
    return Arm64(tmp_path_factory.mktemp("arm64"))


class Arm64Workshop(Workshop):
    def __init__(self, folder, arm64):
        super().__init__(folder)
        self.arm64, self.compiler = arm64, arm64.compiler

    def record(self, line):
        plain, recorded = (
            go(*self.command(line)) for go in (self.arm64.emulate, self.arm64.record)
        )
        assert (recorded.stdout, host_errors(recorded)) == (plain.stdout, host_errors(plain))
        return recorded


@pytest.fixture(scope="module")
def cases(arm64, tmp_path_factory):
    return Arm64Workshop(tmp_path_factory.mktemp("cases"), arm64).build_cases()


class TestMocksOnAArch64(BindingCases):
    pass


@pytest.mark.parametrize(
    "flags", ["-O0", "-O2", "-O2 -fomit-frame-pointer", "-O2 -mbranch-protection=standard"]
)
def test_the_main_job_on_aarch64(arm64, flags):
    arm64.compile(ROOT / "tests/hosts/check_work.c", *flags.split())
    arm64.record("./app", *WORK)
    assert_finds_the_repeats(arm64.mine())

    check = arm64.prefix / "bin/opscope-check"
    arm64.emulate(check, "--save", "baseline.csv", "trace.csv")
    arm64.emulate(check, "baseline.csv", "trace.csv")

    # Two callers of one helper, in turns and under one label, are two sites.
    arm64.record("./app", *["encode:7", "decode:3"] * 20)
    assert [(s["stack"][1]["function"], s["calls"]) for s in arm64.mine()["sites"]] == [
        ("encode", 140),
        ("decode", 60),
    ]
    assert arm64.emulate(check, "baseline.csv", "trace.csv", check=False).returncode == 1


def test_results_are_unharmed_on_aarch64_and_match_a_baseline_from_this_machine(arm64):
    replay = arm64.prefix / "bin/opscope-replay"
    assert arm64.record(replay, "--workload").stdout == arm64.emulate(replay, "--workload").stdout
    report = arm64.mine()
    # 20 steps through four layers, from a pool of four inputs.
    assert [(site["calls"], site["repeats"]) for site in report["sites"]] == [(20, 16)] * 4
    assert {site["operands"]["rhs"]["density"] for site in report["sites"]} == {1}

    run([tool("opscope-replay"), "20", "4", "native.csv"])
    sites = judge(save("baseline.csv", "native.csv"), "trace.csv")["sites"]
    assert [site["change"] for site in sites] == ["unchanged"] * 4
