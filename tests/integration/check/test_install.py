"""cmake --install of this build, its CMake package and its man pages."""

import re
import shutil
from pathlib import Path

import pytest

from harness import BUILD, ROOT, SANITIZER_RUNTIME, VERSION, need_command, run, tool
from install_support import COMMANDS, assert_is_whole, run_main_job

MAN = BUILD / "man"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that was moved afterwards, to a folder with a space in its name."""
    folder = tmp_path_factory.mktemp("install")
    run(["cmake", "--install", BUILD, "--prefix", folder / "first"], env={"DESTDIR": None})
    return (folder / "first").rename(folder / "moved here")


def test_a_moved_installation_does_the_main_job(prefix):
    run_main_job(prefix)
    assert_is_whole(prefix)


def test_nothing_installed_leads_back_to_the_build(prefix):
    # As a whole path: a checkout in /opscope is not the end of "${folder}/opscope-check".
    checkout = rf"(?<![\w}}.]){re.escape(str(ROOT))}(?![\w.-])"
    for file in prefix.rglob("*.cmake"):
        assert not re.search(f"{checkout}|/first/|/usr/local", file.read_text())
    for file in [*prefix.glob("bin/*"), *prefix.rglob("*.so")]:
        assert str(BUILD) not in run(["readelf", "--dynamic", file]).stdout


PROJECT = f"""
cmake_minimum_required(VERSION 3.17)
project(user C)
find_package(opscope {VERSION} REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(BLAS REQUIRED IMPORTED_TARGET openblas)
add_executable(app check_work.c)
target_link_libraries(app PRIVATE opscope::label PkgConfig::BLAS)

enable_testing()
set(sanitizer LD_PRELOAD={SANITIZER_RUNTIME} ASAN_OPTIONS=detect_leaks=0)
opscope_add_check(NAME gate BASELINE ci/baseline.csv COMMAND app "label=a b;c" ${{WORK}}
                  OPTIONS --max-flops-rise 20 ENVIRONMENT ${{sanitizer}})
opscope_add_check(NAME cap COMMAND app ${{WORK}} OPTIONS --max-reusable 10
                  ENVIRONMENT ${{sanitizer}})
"""


def test_another_project_gates_its_tests_through_find_package(prefix):
    def configure(work):
        run(["cmake", "-S", ".", "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}", f"-DWORK={work}"])

    def ctest(name, *, passes):
        result = run(["ctest", "--no-tests=error", "-V", "-R", name], cwd="b", check=False)
        assert (result.returncode == 0) == passes, result.stdout
        return result.stdout

    Path("CMakeLists.txt").write_text(PROJECT)
    shutil.copy(ROOT / "tests/hosts/check_work.c", ".")
    configure("encode:100")
    run(["cmake", "--build", "b"])
    assert "ci/baseline.csv: cannot open" in ctest("gate", passes=False)

    run(["cmake", "--build", "b", "--target", "gate-baseline"])
    assert "label=a%20b%3Bc" in Path("ci/baseline.csv").read_text()
    ctest("gate|cap", passes=True)
    configure("encode:120")
    ctest("gate", passes=True)
    configure("encode:121")
    assert "Total FLOPs rose by 21%" in ctest("gate", passes=False)
    configure("encode:100:89")
    assert "11% of the FLOPs are exactly reusable" in ctest("cap", passes=False)

    configure("encode:100;kill")
    assert "the program ended with status" in ctest("gate", passes=False)
    configure("label=idle")
    assert "nothing was recorded" in ctest("gate", passes=False)


def formatted(page):
    groff = need_command("groff", "groff-base")
    result = run([groff, "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", MAN / page])
    assert result.stderr == ""
    return result.stdout


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_man_page_has_the_options_of_its_command(command):
    assert options_in(formatted(f"{command}.1")) == options_in(
        run([tool(command), "--help"]).stdout
    )
