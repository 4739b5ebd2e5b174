"""The package as pip installs it, in a real kernel, under xdist and with joblib's workers."""

import json
import os
import re
import zipfile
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
    print(opscope.__version__)
    """


def use_installation(folder, interpreter):
    """With nothing on PATH but the installation itself."""
    env = {"PATH": folder / "bin", "PYTHONPATH": None}
    assert run([interpreter, write("job.py", JOB)], env=env).stdout.strip() == VERSION
    program = [interpreter, write("plain.py", "square(4)")]

    def opscope(*arguments):
        result = run([folder / "bin/opscope", *arguments], env=env)
        return result.stdout + result.stderr

    run([folder / "bin/opscope-record", *program], env=env)
    mined = run([folder / "bin/opscope-mine", "--format", "json"], env=env)
    assert json.loads(mined.stdout)["calls"] == 4
    run([folder / "bin/opscope-check", "trace.csv", "trace.csv"], env=env)
    served = run([folder / "bin/opscope-run", "--serve-all", *program], env=env)
    assert "served 3 calls" in served.stderr
    assert "Where the time went" in opscope(*program)
    assert "Where the time went" in run([interpreter, "-m", "opscope", "plain.py"], env=env).stdout
    opscope("record", "-o", "again.csv", *program)
    assert "dgemm" in opscope("mine", "--format=html", "again.csv")
    assert "Passed" in opscope("check", "trace.csv", "again.csv")
    assert json.loads(opscope("diff", "--format=json", "trace.csv", "again.csv"))["comparable"]
    assert "served 3 calls" in opscope("run", "--serve-all", "--cache=folder", *program)
    assert "folder" in opscope("cache", "folder")
    assert "It loads" in opscope("doctor", *program)
    assert "plain" in opscope("tune", "--budget=1", *program)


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
def test_one_wheel_serves_every_python(wheel, base):
    assert re.fullmatch(rf"opscope-{VERSION}-py3-none-manylinux_2_28_\w+\.whl", wheel.name)
    install(base, wheel)


def test_the_wheel_runs_on_glibc_2_28(wheel):
    shown = " ".join(run([CACHE / "wheel/bin/auditwheel", "show", wheel]).stdout.split())
    assert int(re.search(r'following platform tag: "manylinux_2_(\d+)', shown)[1]) <= 28
    zipfile.ZipFile(wheel).extractall()
    (loader,) = CACHE.glob("wheel-tools/*/sysroot/lib64/ld-2.28.so")
    tools = CACHE / "wheel-tools/bin"
    Path("blas.c").write_text("void dgemv_(void) {}")
    Path("app.c").write_text("""
        #include <gnu/libc-version.h>
        #include <stdio.h>
        void dgemv_();
        int main(void) {
            int n = 2, step = 1;
            double one = 1, a[4] = {1, 2, 3, 4}, x[2] = {5, 6}, y[2] = {0};
            for (int i = 0; i < 3; i++) dgemv_("N", &n, &n, &one, a, &n, x, &step, &one, y, &step);
            puts(gnu_get_libc_version());
        }""")
    # The system's own BLAS needs a newer glibc.
    (compiler,) = tools.glob("*-conda-linux-gnu-gcc")
    run([compiler, "-shared", "-fPIC", "blas.c", "-o", "libblas.so"])
    old = [f"-Wl,--dynamic-linker={loader},--disable-new-dtags,-rpath={loader.parent}:$ORIGIN"]
    run([compiler, "-g", "app.c", "-L.", "-lblas", *old, "-o", "app"])
    (shim,) = Path().absolute().glob("opscope/lib/libopscope_shim.so")
    assert run(["./app"], env={"LD_PRELOAD": shim}).stdout == "2.28\n"
    miner = [loader, "--library-path", loader.parent, "opscope/bin/opscope-mine", "--format=json"]
    (site,) = json.loads(run(miner).stdout)["sites"]
    assert (site["calls"], site["repeats"], site["stack"][0]["module"]) == (3, 2, "app")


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
    "%%opscope\nsquare(900)\n1 / 0",
    "with opscope.record() as run:\n    square(900)\nrun",
    "%%opscope\nsquare(900)\nraise KeyboardInterrupt",
    "%%opscope\nimport asyncio\nsquare(900)\nawait asyncio.sleep(0.01, 'woken')",
    "%%opscope_cache --serve-all\nsquare(5)",
    "from pandas import DataFrame\n"
    "print(DataFrame(run.sites).calls.sum(), *DataFrame(run.targets).line)",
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
    for (report, error), name in (
        (outputs[3], "ZeroDivisionError"),
        (outputs[5], "KeyboardInterrupt"),
    ):
        assert "In[1]:7" in "".join(report["data"]["text/plain"]) and error["ename"] == name
    report, value = outputs[6]
    assert "In[1]:7" in "".join(report["data"]["text/plain"])
    assert value["data"]["text/plain"] == ["'woken'"]
    assert "served 4 calls" in "".join(outputs[7][0]["data"]["text/plain"])
    assert outputs[8][0]["text"] == ["900 7\n"]
    assert "In[1]:7" in "".join(outputs[4][0]["data"]["text/markdown"])

    run([*convert, "--to", "html", "--no-input"], env=env)
    page = Path("job.html")
    page.write_text(re.sub(r"(?s)<script.*?</script>", "", page.read_text()))
    browser = [need_command("chromium"), "--headless", "--no-sandbox", "--user-data-dir=browser"]
    shown = run([*browser, "--dump-dom", page.absolute().as_uri()]).stdout
    assert "<code>gram = weights @ (weights + 1) # &lt;b&gt;$x$&lt;/b&gt;</code>" in shown
