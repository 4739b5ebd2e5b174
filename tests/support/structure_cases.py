"""Records scripts that multiply numpy arrays through CBLAS, for the structure and motif tests."""

import textwrap
from pathlib import Path

import harness

SIGNALS = (
    *("density", "rank", "rank_side", "outlier", "kurtosis"),
    *("hist_top", "distinct", "adj_ratio", "pos_cv"),
)

PRELUDE = """\
import ctypes
import numpy as np

np.seterr(all="ignore")
rng = np.random.default_rng(5)
ctypes.CDLL("libopenblas.so.0", ctypes.RTLD_GLOBAL)
blas = ctypes.CDLL(None)
ROW_MAJOR, NO_TRANS, UPPER, UNIT, LEFT = 101, 111, 121, 132, 141

def label(text):
    blas.opscope_label(text.encode())

def normal(*shape):
    return rng.normal(size=shape)

def address(array):
    return ctypes.c_void_p(array.ctypes.data)

"""


def record(script, **settings):
    """Runs the script under the shim with OPSCOPE_ settings, and returns the JSON report."""
    Path("script.py").write_text(PRELUDE + textwrap.dedent(script), encoding="utf-8")
    env = {f"OPSCOPE_{name.upper()}": value for name, value in settings.items()}
    harness.run_shimmed([harness.need_python("numpy"), "script.py"], env=env)
    return harness.mine()


def operands(report, label):
    return harness.only_site(report, label=label)["operands"]


def text_report(*arguments):
    """The text that opscope-mine prints, checked to fit a terminal."""
    text = harness.run([harness.tool("opscope-mine"), *arguments]).stdout
    assert max(map(len, text.splitlines())) <= 100
    return text
