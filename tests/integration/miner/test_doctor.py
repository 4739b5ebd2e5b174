"""opscope doctor, on the libraries that the system has."""

import json
import os
import platform
from pathlib import Path

import pytest

from harness import need_python, program, run, tool
from host_checks import using_lapack

pytestmark = pytest.mark.unsanitized


def doctor(*command, env=None, prefix=()):
    words = [*prefix, tool("opscope"), "doctor", "--format=json", *command]
    return json.loads(run(words, env=env).stdout)


def test_a_reference_blas_is_set_beside_the_best_one():
    report = doctor(program("host_processes"), "repeat", 1, env=using_lapack("netlib"))
    (library,) = report["libraries"]
    assert library["vendor"] is None and "/blas/libblas.so.3" in library["path"]
    assert report["installed"][0]["gflops"] > library["gflops"] > 0
    assert any(Path(each["path"]).samefile(library["path"]) for each in report["installed"])
    problems = " ".join(report["problems"])
    assert (
        "reference BLAS" in problems and f"LD_PRELOAD={report['installed'][0]['path']}" in problems
    )
    assert list(Path().iterdir()) == []


def test_libraries_that_were_only_loaded_show_with_their_settings():
    kernels = {"x86_64": "Nehalem"}.get(platform.machine())
    one = min(os.sched_getaffinity(0))
    report = doctor(
        need_python("numpy"),
        env=using_lapack("openblas") | {"OPENBLAS_CORETYPE": kernels},
        prefix=["taskset", "--cpu-list", one, program("host_without_sampling")],
    )
    (library,) = report["libraries"]
    version = run(["pkg-config", "--modversion", "openblas"]).stdout.strip()
    assert (library["vendor"], library["version"], library["threads"]) == ("OpenBLAS", version, 1)
    assert any("liblapack" in path for path in library["files"])
    assert (report["processors"], report["can_sample"]) == (1, False)
    assert any("OPENBLAS_CORETYPE" in problem for problem in report["problems"]) == bool(kernels)


def test_without_a_program_it_asks_the_systems_libraries():
    text = run([tool("opscope"), "doctor"], env=using_lapack("openblas")).stdout
    assert "OpenBLAS" in text and "reference BLAS" in text and "processor" in text


def test_a_program_without_blas_or_that_cannot_start():
    assert "loads no BLAS" in doctor("true")["problems"][0]
    assert run([tool("opscope"), "doctor", "./absent"], check=False).returncode == 2
