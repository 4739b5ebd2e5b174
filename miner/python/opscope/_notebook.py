"""The %%opscope magic."""

import ast
import importlib
from typing import Any

from opscope._blocks import record


def add_magic(shell: Any) -> None:
    parser = importlib.import_module("IPython.core.magic_arguments").MagicArgumentParser(
        "%%opscope"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="keep the trace")
    parser.add_argument("--detail", choices=["counts", "auto", "full"])
    parser.add_argument("--watch", action="store_true", help="look for results that are not read")

    def opscope(line: str, cell: str) -> object:
        options = parser.parse_argstring(line)
        number = len(shell.history_manager.input_hist_raw) - 1
        # Not by run_cell, so that an error stops the notebook as it would without us.
        source = shell.transform_cell(f"# %%opscope\n{cell}")
        name = shell.compile.cache(source, number, raw_code=f"# %%opscope In[{number}]\n{cell}")
        statements = shell.compile.ast_parse(source, name)
        last = statements.body[-1] if statements.body else None
        has_value = isinstance(last, ast.Expr) and not cell.rstrip().endswith(";")
        value = ast.Expression(statements.body.pop().value) if has_value else None
        with record(
            options.output, detail=options.detail, watch=options.watch, runner=__file__
        ) as run:
            exec(shell.compile(statements, name, "exec"), shell.user_global_ns, shell.user_ns)
            result = value and eval(
                shell.compile(value, name, "eval"), shell.user_global_ns, shell.user_ns
            )
        importlib.import_module("IPython.display").display(run)
        return result

    opscope.__doc__ = f"Runs the cell, and reports its needless work.\n\n{parser.format_help()}"
    shell.register_magic_function(opscope, "cell")
