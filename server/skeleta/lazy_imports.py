"""Lazy imports for the processes that skeleta owns, so that a command imports only what it runs."""

import sys

_LAZY_PACKAGES = sys.stdlib_module_names | {"chardet", "skeleta"}
"""The packages whose import statements are lazy. Other libraries rely on import side effects."""


def enable_lazy_imports() -> None:
    """Defer each later module-level import in `_LAZY_PACKAGES` until its name is first used.

    No module of skeleta may therefore be imported only for its side effects.
    """
    sys.set_lazy_imports_filter(_is_lazy_import)
    sys.set_lazy_imports("all")


def _is_lazy_import(importer_name: str | None, *_: object) -> bool:
    return (importer_name or "").partition(".")[0] in _LAZY_PACKAGES
