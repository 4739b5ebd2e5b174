"""Finds the linear algebra that a block of code need not do, and then skips it.

with opscope.record() as run:
    model.fit(x, y)
print(run)

with opscope.cache():
    search.fit(x, y)
"""

from typing import Any

from opscope._blocks import Cache, Recording, cache, record
from opscope._product import Error

__all__ = ["Cache", "Error", "Recording", "cache", "record"]


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext opscope` calls."""
    from opscope._notebook import add_magic

    add_magic(shell)
