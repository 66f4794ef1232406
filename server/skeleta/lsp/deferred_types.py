"""Imports `lsprotocol.types` so that each class gets its attrs methods on first use.

Generating the methods of all 550 classes takes as long as the rest of the server's start, and a
session uses a small part of them. lsprotocol has no option for this.
"""

from importlib import import_module
from typing import Any

import attrs

_define_class = attrs.define
_TRIGGER_NAMES = ("__attrs_attrs__", "__init__", "__eq__", "__repr__", "__match_args__")
"""The attributes from `attrs.define` that can be the first to be used."""


class _DeferredAttribute:
    """Replaces a generated attribute. Reading it completes the class."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> Any:
        for name in _TRIGGER_NAMES:
            delattr(owner, name)
        _define_class(owner, slots=False)  # With slots, the result would be a different class.
        _resolve_annotations(owner)
        return getattr(owner if instance is None else instance, self._name)


def import_protocol_types() -> None:
    """Import `lsprotocol.types`. This saves time only if nothing has imported it before."""
    complete_classes = []

    def defer_definition(cls: type) -> type:
        if any(name in vars(cls) for name in _TRIGGER_NAMES):  # Such as `Position`.
            complete_classes.append(_define_class(cls))
            return complete_classes[-1]
        for name in _TRIGGER_NAMES:
            setattr(cls, name, _DeferredAttribute(name))
        return cls

    attrs.define = defer_definition  # type: ignore[assignment]
    try:
        import_module("lsprotocol.types")
    finally:
        attrs.define = _define_class
    for cls in complete_classes:
        _resolve_annotations(cls)
    if complete_classes:
        # Otherwise the first converter resolves the annotations of all classes.
        vars(import_module("lsprotocol._hooks"))["_resolved_forward_references"] = True


def _resolve_annotations(cls: type) -> None:
    attrs.resolve_types(cls, import_module("lsprotocol.types").ALL_TYPES_MAP, {})
