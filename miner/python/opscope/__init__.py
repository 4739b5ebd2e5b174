"""Says why the linear algebra in a block of code is slow, and speeds it up.

with opscope.record() as run:
    model.fit(x, y)
print(run)

with opscope.cache():
    search.fit(x, y)
"""

from typing import Any

from opscope._blocks import Cache, Recording, cache, record
from opscope._product import Error, call

__all__ = ["Cache", "Error", "Recording", "cache", "record"]


def __getattr__(name: str) -> str:
    """`__version__` is that of the commands, which are asked only when it is wanted."""
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return call("mine", ["--version"]).stdout.split()[-1]


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext opscope` calls."""
    from opscope._notebook import add_magics

    add_magics(shell)
