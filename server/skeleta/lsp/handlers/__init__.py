"""The handlers of LSP methods, one module for each feature.

A handler converts its parameters, calls `skeleta.ide` inline or in a worker, and converts back.
"""

from importlib import import_module
from pkgutil import iter_modules


def register_handlers() -> None:
    """Import each module of this package, which registers its handlers with the server."""
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
