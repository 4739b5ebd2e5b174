"""What the tests of host programs share: finding them, picking their BLAS, reading reports."""

import json
from pathlib import Path

from harness import ROOT, SYSTEM_LIBRARIES, SYSTEM_PYTHON, need_file, profile, program, run, total

SOURCES = ROOT / "tests" / "hosts"
SCRIPTS = SOURCES / "python"

# One call of multiply() in scenario.h.
PRODUCT_FLOPS = 2 * 8 * 8 * 8

QUIET = {"OPSCOPE_QUIET": "1"}
FULL_DETAIL = {"OPSCOPE_DETAIL": "full"}

_BLAS_FOLDERS = {
    "openblas": ("openblas-pthread", "libopenblas0-pthread"),
    "netlib": ("blas", "libblas3"),
    "blis": ("blis-openmp", "libblis4-openmp"),
}
BLAS_NAMES = tuple(_BLAS_FOLDERS)


def routine_names():
    families = ["gemm", "symm", "syrk", "syr2k", "trmm", "trsm", "gemv"]
    routines = [precision + family for precision in "sdcz" for family in families]
    routines += [precision + family for precision in "cz" for family in ("hemm", "herk", "her2k")]
    plain = [f"{routine}_" for routine in routines] + [f"cblas_{routine}" for routine in routines]
    plain += [f"cblas_{precision}gemm_batch" for precision in "sdcz"]
    return {f"{p}{name}{s}" for name in plain for p in ("", "scipy_") for s in ("", "64_")}


def host(name, needs="a build of the tests"):
    return need_file(program(f"host_{name}"), needs)


def library(name, needs="a build of the tests"):
    return need_file(program(f"lib{name}.so"), needs)


def blas_file(name):
    """One of Debian's interchangeable builds of libblas.so.3."""
    folder, package = _BLAS_FOLDERS[name]
    return need_file(SYSTEM_LIBRARIES / folder / "libblas.so.3", package)


def using_blas(name):
    """The environment in which libblas.so.3 is this library, whatever the alternatives say."""
    return {"LD_LIBRARY_PATH": blas_file(name).parent}


def using_lapack(name):
    """The environment in which liblapack.so.3 and its BLAS are those of "openblas" or "netlib"."""
    folder = blas_file(name).parent
    lapack = need_file(SYSTEM_LIBRARIES / "lapack", "liblapack3") if name == "netlib" else folder
    return {"LD_LIBRARY_PATH": f"{lapack}:{folder}"}


def marked_line(source, mark):
    """The number of the line that ends with the comment "site: MARK"."""
    lines = Path(source).read_text().splitlines()
    (number,) = (n for n, line in enumerate(lines, 1) if line.endswith(f"site: {mark}"))
    return number


def places(site):
    """A site's frames as (file name, line), innermost first."""
    return [(Path(frame["file"] or "").name, frame["line"]) for frame in site["stack"]]


def functions(site):
    return [frame["function"] for frame in site["stack"]]


def sites_at(report, source, mark):
    """The sites whose path goes through a marked line."""
    place = (Path(source).name, marked_line(source, mark))
    return [site for site in report["sites"] if place in places(site)]


def figures(sites):
    """The sites' (calls, FLOPs, repeats) by routine."""
    return {
        routine: tuple(
            total({"sites": sites}, figure, routine=routine)
            for figure in ("calls", "flops", "repeats")
        )
        for routine in {site["routine"] for site in sites}
    }


def assert_products(report, calls, repeats=None):
    """The trace is complete, and holds just this many calls of multiply()."""
    assert (report["calls"], report["flops"]) == (calls, calls * PRODUCT_FLOPS)
    assert report["complete"]
    if repeats is not None:
        assert total(report, "repeats") == repeats


def further_keys(site):
    waste = {each["kind"].replace("-", "_"): round(each["share"], 9) for each in site["waste"]}
    return site | waste


def check_exercise(script, exercise, library, *options, env=None):
    """Runs an exercise of a script, and compares the report with what the script expects."""
    command = [SYSTEM_PYTHON, SCRIPTS / script, exercise, library, *options]
    report = profile(command, env=FULL_DETAIL | (env or {}))
    by_label = {}
    for site in report["sites"]:
        by_label.setdefault(site["label"], []).append(site)
    expected = json.loads(Path("expected.json").read_text())
    assert by_label.keys() == expected.keys()
    wrong = []
    for label, (routine, calls, flops, repeats, *more) in expected.items():
        sites, keys = by_label[label], more[0] if more else {}
        found = {key: max(further_keys(site).get(key, 0) for site in sites) for key in keys}
        if (figures(sites), found) != ({routine: (calls, flops, repeats)}, keys):
            wrong.append(f"{label}: {figures(sites)} {found}, not {calls, flops, repeats} {keys}")
    shown = wrong[:: len(wrong) // 20 + 1]
    assert not wrong, f"{len(wrong)} of {len(expected)}:\n" + "\n".join(shown)


def check_every_routine(*arguments, env=None):
    check_exercise("every_routine.py", *arguments, env=env)


def check_every_lapack_routine(*arguments, env=None):
    need_file("/usr/include/lapacke.h", "liblapacke-dev")
    check_exercise("every_lapack_routine.py", *arguments, env=env)


def find_in_python(python, pattern):
    """The one file that matches a pattern under an interpreter's site-packages."""
    query = "import sysconfig; print(sysconfig.get_path('platlib'))"
    (path,) = Path(run([python, "-c", query]).stdout.strip()).glob(pattern)
    return path
