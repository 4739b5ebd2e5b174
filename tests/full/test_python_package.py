"""The package as pip installs it, in a real kernel, under xdist and with joblib's workers."""

import json
import os
import re
from pathlib import Path

import pytest

from harness import CACHE, ROOT, VERSION, cached_python, need_command, run
from install_support import publish
from package_support import PACKAGE, PRELUDE, python, write
from pytest_support import check_that_only_passes_are_saved, run_pytest

JOB = """
    import json, subprocess, sys
    with opscope.record() as run:
        square(3)
    assert run.findings["sites"][0]["repeats"] == 2
    """


def use_installation(folder, interpreter):
    """With nothing on PATH but the installation itself."""
    env = {"PATH": folder / "bin", "PYTHONPATH": None}
    run([interpreter, write("job.py", JOB)], env=env)
    write("plain.py", "square(4)")
    run([folder / "bin/opscope-record", interpreter, "plain.py"], env=env)
    mined = run([folder / "bin/opscope-mine", "--format", "json"], env=env)
    assert json.loads(mined.stdout)["calls"] == 4
    run([folder / "bin/opscope-check", "trace.csv", "trace.csv"], env=env)
    served = run([folder / "bin/opscope-run", "--serve-all", interpreter, "plain.py"], env=env)
    assert "served 3 calls" in served.stderr


def install(base, requirement):
    folder = Path("an environment").absolute()
    run([cached_python(base), "-m", "venv", "--system-site-packages", folder])
    pip = [folder / "bin/python", "-m", "pip", "install", "--quiet", requirement]
    run(pip, env={"CMAKE_BUILD_PARALLEL_LEVEL": os.cpu_count()}, timeout=900)
    use_installation(folder, folder / "bin/python")
    return folder


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run([ROOT / "scripts/wheel", folder], timeout=900)
    (file,) = folder.iterdir()
    return file


@pytest.mark.parametrize("base", ["py3.10", "py3.15", "py3.14t"])
def test_one_wheel_serves_every_python_and_needs_only_the_c_library(wheel, base):
    assert re.fullmatch(rf"opscope-{VERSION}-py3-none-manylinux_\d+_\d+_\w+\.whl", wheel.name)
    (package,) = install(base, wheel).glob("lib/python3.1*/site-packages/opscope")
    for program in [*package.glob("bin/*"), *package.glob("lib/*")]:
        needed = re.findall(r"NEEDED.*\[(.+?)\.so", run(["readelf", "-d", program]).stdout)
        assert {name.split("-")[0] for name in needed} <= {"libc", "libm", "ld"}
    assert "manylinux" in run([CACHE / "wheel/bin/auditwheel", "show", wheel]).stdout


def test_from_a_git_url(tmp_path):
    install("py3.12", f"git+{publish(tmp_path / 'origin.git')}")


def test_joblibs_standing_workers_serve_each_block():
    python(
        """
        from joblib import Parallel, delayed
        def use_workers():
            Parallel(2)(delayed(np.matmul)(weights, weights + n) for n in range(6))
        use_workers()
        for _ in range(2):
            with opscope.record() as run:
                use_workers()
            assert run.findings["complete"] and run.findings["calls"] == 6, run.findings
        """,
        interpreter=cached_python(),
    )


@pytest.mark.parametrize("options", [[], ["-n", "2"]])
def test_only_passes_are_saved_where_subtests_have_reports_of_their_own(options):
    check_that_only_passes_are_saved(cached_python(), *options)


def test_a_test_with_a_skipped_subtest_is_still_gated():
    suite = """
        import unittest
        class Case(unittest.TestCase):
            def test_it(self):
                square(int(os.environ["TIMES"]))
                with self.subTest():
                    self.skipTest("no")
        """
    write("test_job.py", suite)
    run_pytest("--opscope-save=saved", interpreter=cached_python())
    gated = run_pytest("--opscope-baseline=saved", times=2, interpreter=cached_python())
    assert gated.returncode == 1 and "rose by 100%" in gated.stdout


def test_under_xdist():
    suite = """
        import pytest
        @pytest.mark.opscope(max_reusable=10)
        @pytest.mark.parametrize("times", [1, 1.0, 3])
        def test_square(times):
            square(int(times))
        """
    command = [
        cached_python(),
        "-m",
        "pytest",
        "-p",
        "opscope._pytest",
        write("test_job.py", suite),
    ]
    result = run([*command, "-n", 2, "--opscope-save", "work"], env=PACKAGE, check=False)
    assert "1 failed, 2 passed" in result.stdout and len(os.listdir("work")) == 3
    assert "test_job.py:7 in test_job.py::test_square[3]" in result.stdout
    result = run([*command, "--opscope-baseline", "work"], env=PACKAGE, check=False)
    assert "1 failed, 2 passed" in result.stdout


CELLS = [
    PRELUDE + "%load_ext opscope",
    "%%opscope\nfor step in range(900):\n    gram = weights @ (weights + 1) # <b>$x$</b>\n"
    "square(900)\nstep",
    "assert gram.shape == (60, 60)",
    "%%opscope\n1 / 0",
    "with opscope.record() as run:\n    square(900)\nrun",
]


def test_the_magic_in_a_kernel_and_a_browser():
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}}
    notebook["cells"] = [cell | {"source": source} for source in CELLS]
    Path("job.ipynb").write_text(json.dumps(notebook))
    convert = [cached_python(), "-m", "nbconvert", "job.ipynb"]
    env = PACKAGE | {"PATH": f"{cached_python().parent}:{os.environ['PATH']}", "HOME": os.getcwd()}
    run([*convert, "--execute", "--allow-errors", "--inplace"], env=env)
    outputs = [cell["outputs"] for cell in json.loads(Path("job.ipynb").read_text())["cells"]]
    report, value = outputs[1]
    text = "".join(report["data"]["text/plain"])
    assert "In[2]:3" in text and "In[1]:7" in text and "ipykernel_" not in text
    assert value["data"]["text/plain"] == ["899"] and outputs[2] == []
    assert [output["ename"] for output in outputs[3]] == ["ZeroDivisionError"]
    assert "In[1]:7" in "".join(outputs[4][0]["data"]["text/markdown"])

    run([*convert, "--to", "html", "--no-input"], env=env)
    page = Path("job.html")
    page.write_text(re.sub(r"(?s)<script.*?</script>", "", page.read_text()))
    browser = [need_command("chromium"), "--headless", "--no-sandbox", "--user-data-dir=browser"]
    shown = run([*browser, "--dump-dom", page.absolute().as_uri()]).stdout
    assert "<code>gram = weights @ (weights + 1) # &lt;b&gt;$x$&lt;/b&gt;</code>" in shown
