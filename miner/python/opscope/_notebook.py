"""The magics %%opscope and %%opscope_cache."""

import ast
import importlib
import inspect
from collections.abc import Callable, Coroutine
from contextlib import AbstractContextManager
from typing import Any

from opscope._blocks import cache, record

Block = Callable[..., AbstractContextManager[object]]


class CellMagic:
    """Runs a cell inside a block, and shows what the block gives, however the cell ends."""

    def __init__(self, shell: Any, name: str, block: Block, about: str) -> None:
        self.shell, self.name, self.block, self.about = shell, name, block, about
        arguments = importlib.import_module("IPython.core.magic_arguments")
        self.parser = arguments.MagicArgumentParser(f"%%{name}")

    def register(self) -> None:
        def magic(line: str, cell: str) -> object:
            return _finish_at_once(self.run(line, cell))

        magic.__doc__ = f"{self.about}\n\n{self.parser.format_help()}"
        vars(magic)["run"] = self.run
        self.shell.register_magic_function(magic, "cell", self.name)
        self.shell.input_transformers_cleanup.append(self.await_if_needed)

    def await_if_needed(self, lines: list[str]) -> list[str]:
        """IPython awaits no magic, so a cell that awaits becomes a call that it does await."""
        first, _, line = "".join(lines[:1]).strip().partition(" ")
        cell = "".join(lines[1:])
        if first != f"%%{self.name}" or not self.shell.should_run_async(
            cell, transformed_cell=self.shell.transform_cell(cell)
        ):
            return lines
        return [f"await get_ipython().find_cell_magic({self.name!r}).run({line!r}, {cell!r})\n"]

    def compile(self, cell: str) -> list[Any]:
        """Its statements, and then any last expression whose value is to be shown."""
        shell = self.shell
        number = len(shell.history_manager.input_hist_raw) - 1
        source = shell.transform_cell(f"# %%{self.name}\n{cell}")
        name = shell.compile.cache(source, number, raw_code=f"# %%{self.name} In[{number}]\n{cell}")
        statements = shell.compile.ast_parse(source, name)
        last = statements.body[-1] if statements.body else None
        has_value = isinstance(last, ast.Expr) and not cell.rstrip().endswith(";")
        values = [ast.Expression(statements.body.pop().value)] if has_value else []
        with shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            return [shell.compile(statements, name, "exec")] + [
                shell.compile(value, name, "eval") for value in values
            ]

    async def run(self, line: str, cell: str) -> object:
        """Not by run_cell, so that an error stops the notebook as it would without us."""
        options = vars(self.parser.parse_argstring(line))
        codes = self.compile(cell)
        summary = value = None
        try:
            with self.block(**options) as summary:
                for code in codes:
                    value = eval(code, self.shell.user_global_ns, self.shell.user_ns)
                    if code.co_flags & inspect.CO_COROUTINE:
                        value = await value
        finally:
            if summary is not None:
                importlib.import_module("IPython.display").display(summary)
        return value


def _finish_at_once(coroutine: Coroutine[Any, Any, object]) -> object:
    try:
        coroutine.send(None)
    except StopIteration as end:
        return end.value
    coroutine.close()
    raise RuntimeError("a cell can await only where the magic is its first line")


def add_magics(shell: Any) -> None:
    def recording(**options: Any) -> AbstractContextManager[object]:
        return record(runner=__file__, **options)

    reporting = CellMagic(shell, "opscope", recording, "Runs the cell, and says why it is slow.")
    option = reporting.parser.add_argument
    option("-o", "--output", dest="trace", metavar="FILE", help="keep the trace")
    option("--detail", choices=["counts", "auto", "full"])
    option("--watch", action="store_true", help="look for results that are not read")
    reporting.register()

    serving = CellMagic(shell, "opscope_cache", cache, "Runs the cell as opscope run would.")
    option = serving.parser.add_argument
    option("--cache", metavar="DIR", help="keep costly results in a folder, for later cells too")
    for size in "cache-size", "folder-size":
        option(f"--{size}", metavar="SIZE")
    for switch in "allow-rounding", "allow-equivalent", "verify", "serve-all":
        option(f"--{switch}", action="store_true")
    serving.register()
