"""The programs of hosts/python/slow_programs.py, and what their reports must say."""

import ast
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[1] / "hosts/python/slow_programs.py"
KINDS = {
    node.name: ast.get_docstring(node)
    for node in ast.parse(SCRIPT.read_text()).body
    if isinstance(node, ast.FunctionDef) and ast.get_docstring(node)
}
CAUSES = {"outside-blas", "threads", "library", "driver", "small-calls", "sparse"}


def targets_of(report, kind):
    return [target for target in report["targets"] if target["kind"] == kind]
