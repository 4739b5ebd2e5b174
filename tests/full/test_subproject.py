"""opscope inside another CMake project."""

from pathlib import Path

from harness import ROOT, run

PARENT = f"""
cmake_minimum_required(VERSION 3.21)
project(parent C)
include(CTest)
include(FetchContent)
FetchContent_Declare(opscope SOURCE_DIR "{ROOT}")
FetchContent_MakeAvailable(opscope)
find_package(PkgConfig REQUIRED)
pkg_check_modules(BLAS REQUIRED IMPORTED_TARGET openblas)
add_executable(app "{ROOT}/tests/hosts/check_work.c")
target_link_libraries(app PRIVATE opscope::label PkgConfig::BLAS)
install(TARGETS app)
opscope_add_check(NAME cap COMMAND app encode:10 OPTIONS --max-reusable 10)
file(WRITE facts "${{CMAKE_BUILD_TYPE}}|${{opscope_SHIM}}")
"""


def test_as_a_subproject_it_leaves_the_parent_alone():
    Path("CMakeLists.txt").write_text(PARENT)
    run(["cmake", "-S", ".", "-B", "b"], env={"CMAKE_BUILD_TYPE": None})
    run(["cmake", "--build", "b", "--parallel", 2], timeout=900)
    build_type, shim = Path("facts").read_text().split("|")
    assert build_type == "" and Path(shim).is_file()
    assert "0 tests failed out of 1\n" in run(["ctest"], cwd="b").stdout
    run(["cmake", "--install", "b", "--prefix", "prefix"], env={"DESTDIR": None})
    assert [file.name for file in Path("prefix").rglob("*") if file.is_file()] == ["app"]
