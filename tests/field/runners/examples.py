"""Runs a Python package's own examples, seeded, and prints a digest of every value that they make.

    examples.py scripts FILE...       example scripts
    examples.py docstrings NAME...    the examples in the docstrings of a module, class or function

Many examples only draw, or print a few digits. The digests cover all bits of their variables.
With RUNNER_PRINTS_SUMS, it prints sums of magnitudes instead, which a tolerance can compare.
"""

import doctest
import hashlib
import inspect
import itertools
import os
import pkgutil
import random
import re
import runpy
import sys
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

DEPTH = 4
# The clock readings of scikit-learn and pyscf, and the scratch arrays of scipy's splines, whose
# ends are never initialized.
NO_RESULT = re.compile(r"_time_?$|^_[tw]0$|^_data$")
seeds = itertools.count()


def seed() -> None:
    random.seed(0)
    np.random.seed(0)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(0)


def seed_new_generators() -> None:
    make = np.random.default_rng
    np.random.default_rng = lambda seed=None: make(next(seeds) if seed is None else seed)


def numbers(value: Any, depth: int = DEPTH) -> Iterator[Any]:
    """The arrays of the numbers in a value, its items and its attributes."""
    if hasattr(type(value), "detach") and hasattr(type(value), "resolve_conj"):
        yield from numbers(value.detach().to_dense().resolve_conj().resolve_neg().numpy())
    elif hasattr(type(value), "to_numpy"):
        yield from numbers(value.to_numpy(), depth)
    elif isinstance(value, np.ndarray | np.number | float | complex):
        if (array := np.asarray(value)).dtype.kind in "biufc":
            yield array
    elif depth and not inspect.isclass(value) and not inspect.ismodule(value):
        for part in parts(value):
            yield from numbers(part, depth - 1)


def parts(value: Any) -> Sequence[Any]:
    if isinstance(value, list | tuple):
        return value
    if type(value).__module__.startswith("matplotlib"):
        return []
    named = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return [part for name, part in named.items() if not NO_RESULT.search(str(name))]


def show(name: str, value: Any) -> None:
    arrays = list(numbers(value))
    if arrays and os.environ.get("RUNNER_PRINTS_SUMS"):
        print(name, sum(float(np.abs(array * 1.0).sum()) for array in arrays))
    elif content := b"".join(array.tobytes() for array in arrays):
        print(name, hashlib.sha256(content).hexdigest()[:32])


def show_variables(title: str, variables: dict[str, Any]) -> None:
    for name, value in variables.items():
        if not name.startswith("__"):
            show(f"{title}: {name}", value)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        for figure in map(pyplot.figure, pyplot.get_fignums()):
            curves = [line.get_xydata() for axes in figure.axes for line in axes.lines]
            show(f"{title}: figure {figure.number}", curves)
        pyplot.close("all")


def run_script(path: str) -> None:
    seed()
    show_variables(path.rpartition("/")[2], runpy.run_path(path, run_name="__main__"))


def run_docstring(title: str, text: str, variables: dict[str, Any]) -> None:
    seed()
    sys.displayhook = lambda value: show(f"{title}: value", value)
    for example in doctest.DocTestParser().get_examples(text):
        try:
            exec(compile(example.source, title, "single"), variables)
        except Exception as error:
            # Some show an error, and some are sketches that cannot run.
            print(f"{title}: line {example.lineno} raises {type(error).__name__}")
    show_variables(title, variables)


def run_docstrings(name: str) -> None:
    found = pkgutil.resolve_name(name)
    documented = {name: found}
    if inspect.ismodule(found):
        public = getattr(found, "__all__", None) or [n for n in dir(found) if n[0] != "_"]
        members = {f"{name}.{member}": getattr(found, member) for member in sorted(public)}
        documented |= {title: member for title, member in members.items() if callable(member)}
    # Examples take it for granted that their package, and what is beside them, is imported.
    package = sys.modules[name.partition(".")[0]]
    known = {n: v for n, v in vars(package).items() if inspect.ismodule(v)}
    known |= {"np": np, "numpy": np, package.__name__: package}
    for title, member in documented.items():
        if ">>>" in (member.__doc__ or ""):
            run_docstring(title, member.__doc__, dict(known))


if __name__ == "__main__":
    kind, *names = sys.argv[1:]
    del sys.argv[1:]
    warnings.simplefilter("ignore")
    seed_new_generators()
    for name in names:
        {"scripts": run_script, "docstrings": run_docstrings}[kind](name)
