"""Evaluating string expressions without running code."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from skeleta.limits import MAX_EMBEDDED_CHARACTERS, MAX_EMBEDDED_OPERATIONS
from skeleta.syntax.hosts.python.bindings import BindingResolver, Location, RuntimeValueError
from skeleta.syntax.hosts.python.literals import StringLiteral, iter_literals
from skeleta.syntax.hosts.python.logical_lines import PythonSource
from skeleta.text.messages import format_source_text
from skeleta.text.offset_map import OffsetMap, Segment


class _Trim(NamedTuple):
    """An operation that removes characters from the ends of a string. None means whitespace.

    Attributes:
        first_segment: The index in the output of the operand's first segment.
    """

    leading: str | None
    trailing: str | None
    first_segment: int = 0


_TRIM_METHODS = {"strip": _Trim(None, None), "lstrip": _Trim(None, ""), "rstrip": _Trim("", None)}
_TRIM_FUNCTIONS = {"dedent": _Trim(" \t", ""), "cleandoc": _Trim(None, "\n")}
"""Their effect on the lines after the first is omitted, because no notation depends on it."""


class _Operand(NamedTuple):
    """An expression. If it `allows_lines`, it may also be a list of lines, as NLTK accepts."""

    node: ast.expr
    location: Location
    allows_lines: bool = False


class _LineBreak:
    """The line end that is implied between two items of a list of lines."""


type _Operation = _Operand | _Trim | _LineBreak


class StringValue(NamedTuple):
    """A string, and the literals that it consists of, in source order."""

    offset_map: OffsetMap
    literals: tuple[StringLiteral, ...]


def split_trim_call(node: ast.expr) -> tuple[_Trim, ast.expr] | None:
    """Return the operation and the operand of a call such as `dedent(text)` or `text.strip()`."""
    match node:
        case ast.Call(ast.Attribute(operand, name), [], []) if name in _TRIM_METHODS:
            return _TRIM_METHODS[name], operand
        case ast.Call(ast.Attribute(operand, name), [ast.Constant(str(characters))], []) if (
            name in _TRIM_METHODS
        ):
            leading, trailing, _ = _TRIM_METHODS[name]
            return _Trim(
                characters if leading is None else "", characters if trailing is None else ""
            ), operand
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [operand], []) if (
            name in _TRIM_FUNCTIONS
        ):
            return _TRIM_FUNCTIONS[name], operand
    return None


class StringEvaluator:
    """Evaluates one expression from left to right, with an explicit stack of operations."""

    def __init__(self, source: PythonSource, resolver: BindingResolver) -> None:
        self._source = source.text
        self._resolver = resolver
        self._segments: list[Segment] = []
        self._literals: dict[StringLiteral, list[Segment]] = {}
        self._character_count = 0

    def evaluate(
        self, node: ast.expr, location: Location, *, allows_lines: bool = False
    ) -> StringValue:
        """Return the value of `node` without the indentation that its lines have in common.

        Raises:
            RuntimeValueError: The value is not determined by the source text.
            LimitError: The value is too long, or takes too many operations.
        """
        stack: list[_Operation] = [_Trim(" \t", ""), _Operand(node, location, allows_lines)]
        operation_count = 0
        while stack:
            operation = stack.pop()
            if isinstance(operation, _Trim):
                self._trim_segments(operation)
            elif isinstance(operation, _Operand):
                stack += reversed(self._expand_operand(operation))
            elif self._segments and not self._segments[-1].text.endswith("\n"):
                end = self._segments[-1].end
                self._segments.append(Segment("\n", end, end))
            operation_count += 1
            MAX_EMBEDDED_OPERATIONS.check_size(operation_count + len(self._segments))
        return StringValue(OffsetMap(self._segments), tuple(sorted(self._literals)))

    def _expand_operand(self, operand: _Operand) -> Sequence[_Operation]:
        """Output `operand` if it is a literal. Otherwise return the operations that compute it."""
        node, location, allows_lines = operand
        if trim_call := split_trim_call(node):
            trim, argument = trim_call
            return [_Operand(argument, location), trim._replace(first_segment=len(self._segments))]
        match node:
            case ast.JoinedStr(parts) if not all(isinstance(item, ast.Constant) for item in parts):
                raise RuntimeValueError("its text is an f-string with replacement fields")
            case ast.Constant(str()) | ast.JoinedStr():
                self._add_literals(location.line.get_node_range(node))
                return []
            case ast.BinOp(left, ast.Add(), right):
                return [_Operand(left, location), _Operand(right, location)]
            case ast.Name(name):
                binding = self._resolver.resolve_name(name, location)
                assert binding.value
                if binding.is_augmented:
                    return [_Operand(item, binding.location) for item in (node, binding.value)]
                allows_lines &= self._resolver.is_used_once(name)
                return [_Operand(binding.value, binding.location, allows_lines)]
            case ast.Call(ast.Attribute(separator, "join"), [items], []):
                return self._expand_join(_Operand(separator, location), _Operand(items, location))
            case ast.List() | ast.Tuple() if allows_lines:
                return self._expand_join(_LineBreak(), operand)
            case ast.Call(ast.Attribute(text, "splitlines"), [], []) | ast.Call(
                ast.Attribute(text, "split"), [ast.Constant("\n")], []
            ) if allows_lines:
                return [_Operand(text, location)]
        raise self._build_error(operand)

    def _expand_join(self, separator: _Operation, items: _Operand) -> list[_Operation]:
        node, location, _ = items
        if isinstance(node, ast.Name) and self._resolver.is_used_once(node.id):
            location, value, is_augmented = self._resolver.resolve_name(node.id, location)
            node = value if value and not is_augmented else node
        if not isinstance(node, ast.List | ast.Tuple):
            raise self._build_error(items)
        if isinstance(separator, _Operand) and getattr(separator.node, "value", None) == "\n":
            separator = _LineBreak()  # An edit at the end of a line must not change the separator.
        return [part for item in node.elts for part in (separator, _Operand(item, location))][1:]

    def _build_error(self, operand: _Operand) -> RuntimeValueError:
        offsets = operand.location.line.get_node_range(operand.node)
        code = " ".join(self._source[offsets.start : offsets.stop].split())
        return RuntimeValueError(f"its text depends on {format_source_text(code)}")

    def _add_literals(self, offsets: range) -> None:
        for literal in iter_literals(self._source, offsets):
            if literal not in self._literals:
                self._literals[literal] = list(literal.iter_segments(self._source))
            self._character_count += literal.end - literal.start
            MAX_EMBEDDED_CHARACTERS.check_size(self._character_count)
            self._segments += self._literals[literal]

    def _trim_segments(self, trim: _Trim) -> None:
        operand = OffsetMap(self._segments[trim.first_segment :])
        start = len(operand.text) - len(operand.text.lstrip(trim.leading))
        end = len(operand.text.rstrip(trim.trailing))
        if (start, end) != (0, len(operand.text)):
            self._segments[trim.first_segment :] = operand.iter_segments(start, end)
