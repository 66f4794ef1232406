"""Finding the assignment that gives a variable its value, where control flow leaves only one."""

import ast
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from skeleta.syntax.hosts.python.logical_lines import LogicalLine, PythonSource
from skeleta.text.messages import format_source_text

_SCOPE_KEYWORDS = ("class", "def")
_LOOP_KEYWORDS = ("for", "while")

type _Scope = LogicalLine | None
"""The header of a function or a class, or None for the module."""


class RuntimeValueError(Exception):
    """The value is known only at run time. The message is a clause that says why."""


class Location(NamedTuple):
    """A statement, by its `line` and its `index` among the statements of that line."""

    line: LogicalLine
    statement_index: int

    @property
    def order(self) -> tuple[int, int]:
        return self.line.start, self.statement_index


class Binding(NamedTuple):
    """A statement that binds a variable. `value` is None unless it is `=` or `+=`."""

    location: Location
    value: ast.expr | None = None
    is_augmented: bool = False


class _Variable(NamedTuple):
    """All that a file does with one name."""

    bindings_by_scope: dict[_Scope, list[Binding]]
    is_rebound_by_function: bool
    line_count: int


class BindingResolver:
    """Resolves the variables of `source`."""

    def __init__(self, source: PythonSource) -> None:
        self._source = source
        self._variables: dict[str, _Variable] = {}
        self._statement_scopes: dict[Location, tuple[frozenset[str], bool]] = {}

    def is_used_once(self, name: str) -> bool:
        """Return whether `name` is on two lines at most, so that no other line mutates it."""
        return self._get_variable(name).line_count <= 2

    def resolve_name(self, name: str, use: Location) -> Binding:
        """Return the assignment whose value `name` has at `use`.

        Raises:
            RuntimeValueError: There is none, or there can be several.
        """
        variable = self._get_variable(name)
        quoted_name = format_source_text(name)
        if variable.is_rebound_by_function:
            raise RuntimeValueError(f"a function assigns to {quoted_name}")
        local_names, is_in_function = self._get_statement_scope(use)
        if name in local_names:
            raise RuntimeValueError(f"{quoted_name} is a parameter or a loop variable")
        while True:
            scope = _get_scope(use.line)
            is_hidden = is_in_function and scope is not None and scope.keyword == "class"
            if not is_hidden and (bindings := variable.bindings_by_scope.get(scope)):
                break
            if scope is None:
                raise RuntimeValueError(f"{quoted_name} is not assigned in this file")
            is_in_function |= scope.keyword == "def"
            use = Location(scope, 0)
        binding = _select_binding(bindings, use, is_deferred=is_in_function)
        if binding is None:
            raise RuntimeValueError(f"the value of {quoted_name} depends on the control flow")
        if binding.value is None:
            raise RuntimeValueError(f"{quoted_name} is not assigned a string literal")
        return binding

    def _get_statement_scope(self, use: Location) -> tuple[frozenset[str], bool]:
        """Return the variables that a statement introduces, and whether it defines a function."""
        if use not in self._statement_scopes:
            statement = use.line.statements[use.statement_index]
            has_function = any(isinstance(node, ast.arguments) for node in ast.walk(statement))
            names = frozenset(_iter_expression_variables(statement))
            self._statement_scopes[use] = names, has_function
        return self._statement_scopes[use]

    def _get_variable(self, name: str) -> _Variable:
        if name not in self._variables:
            self._variables[name] = self._collect_variable(name)
        return self._variables[name]

    def _collect_variable(self, name: str) -> _Variable:
        # A pattern that starts with the literal is searched much faster than one with `\b`.
        lines = self._source.find_lines(rf"{re.escape(name)}(?<!\w{re.escape(name)})\b")
        bindings_by_scope = defaultdict[_Scope, list[Binding]](list)
        global_scopes = []
        for line in lines:
            scope = _get_scope(line)
            if not line.statements and line.keyword == name:
                bindings_by_scope[scope].append(Binding(Location(line, 0)))
            for index, statement in enumerate(line.statements):
                location = Location(line, index)
                if isinstance(statement, ast.Global | ast.Nonlocal) and name in statement.names:
                    global_scopes.append(scope)
                elif binding := _find_binding(name, statement, location):
                    bindings_by_scope[scope].append(binding)
                if line.keyword == "def" and name in _iter_expression_variables(statement):
                    bindings_by_scope[line].append(Binding(location))
        is_rebound = any(scope and scope in bindings_by_scope for scope in global_scopes)
        return _Variable(dict(bindings_by_scope), is_rebound, len(lines))


def _get_scope(line: LogicalLine) -> _Scope:
    return next((item for item in line.iter_ancestors() if item.keyword in _SCOPE_KEYWORDS), None)


def _find_binding(name: str, statement: ast.stmt, location: Location) -> Binding | None:
    match statement:
        case ast.Assign(targets, value) if any(_is_name(target, name) for target in targets):
            return Binding(location, value)
        case ast.AnnAssign(target, value=annotated_value) if _is_name(target, name):
            return Binding(location, annotated_value) if annotated_value else None
        case ast.AugAssign(target, ast.Add(), value) if _is_name(target, name):
            return Binding(location, value, is_augmented=True)
    if name in _iter_bound_names(statement) and name not in _iter_expression_variables(statement):
        return Binding(location)
    return None


def _is_name(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _iter_bound_names(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name
        elif isinstance(name := getattr(node, "name", None), str):  # Definitions and patterns.
            yield name


def _iter_expression_variables(statement: ast.stmt) -> Iterator[str]:
    """Yield the parameters and the comprehension variables that `statement` introduces."""
    for node in ast.walk(statement):
        if isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.comprehension):
            yield from _iter_bound_names(node.target)


def _select_binding(
    bindings: Sequence[Binding], use: Location, *, is_deferred: bool
) -> Binding | None:
    """Return the only one of `bindings` that can reach `use`, which is in the same scope.

    If `is_deferred`, `use` defines a function that reads the variable at any later time.
    """
    prior_count = bisect_left(bindings, use.order, key=attrgetter("location.order"))
    if is_deferred and prior_count < len(bindings):
        return bindings[0] if len(bindings) == 1 and not bindings[0].is_augmented else None
    if prior_count == 0:
        return None
    binding = bindings[prior_count - 1]
    binding_blocks = set(binding.location.line.iter_ancestors())
    use_blocks = set(use.line.iter_ancestors())
    is_conditional = any(block.keyword != "with" for block in binding_blocks - use_blocks)
    if is_conditional and prior_count > 1:
        return None
    if prior_count < len(bindings):  # A loop around `use` alone may contain the next binding.
        next_blocks = set(bindings[prior_count].location.line.iter_ancestors())
        shared_blocks = (use_blocks & next_blocks) - binding_blocks
        if any(block.keyword in _LOOP_KEYWORDS for block in shared_blocks):
            return None
    return binding
