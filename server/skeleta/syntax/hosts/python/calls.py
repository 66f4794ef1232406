"""Finding the calls that load a grammar, and the text that reaches each."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from skeleta.errors import LimitError
from skeleta.syntax.detection import mentions_loader
from skeleta.syntax.hosts.python.bindings import BindingResolver, Location, RuntimeValueError
from skeleta.syntax.hosts.python.evaluation import StringEvaluator, StringValue, split_trim_call
from skeleta.syntax.hosts.python.logical_lines import STRING_PATTERN, LogicalLine, PythonSource
from skeleta.text.messages import format_source_text


class Loader(NamedTuple):
    """A function of `package` that takes a grammar in `notation_name` as its first `parameter`."""

    name: str
    package: str
    parameter: str
    notation_name: str


_LOADERS = (
    Loader("CFG.fromstring", "nltk", "input", "nltk"),
    Loader("PCFG.fromstring", "nltk", "input", "nltk"),
    Loader("FeatureGrammar.fromstring", "nltk", "input", "features"),
    Loader("Lark", "lark", "grammar", "lark"),
)
_DEFAULT_LARK_START = "start"
_STRING_OR_COMMENT = re.compile(rf"{STRING_PATTERN}|#[^\r\n]*", re.DOTALL)
_DOTTED_CALLEE = re.compile(r"(?<![\w.])[\w.]++(?=\s*\()")


@dataclass(frozen=True)
class LoaderCall:
    """A call that loads a grammar.

    Attributes:
        offsets: The source offsets of the called function's name.
        names: The variables that are assigned the result and the text.
        value: The text, or None if `failure` says why it cannot be read.
        start: The `start` argument of `Lark`, or its default. None if it is unknown.
        parser: The `parser` argument of `Lark`.
        key: The first of `names` that no other call has, or else the call's number.
    """

    loader: Loader
    offsets: range
    names: tuple[str, ...] = ()
    value: StringValue | None = None
    failure: str = ""
    start: str | None = None
    parser: str | None = None
    key: str = ""


@lru_cache(maxsize=4)  # An edit is read back and then parsed, and each cell asks for all cells.
def find_loader_calls(cells: tuple[str, ...]) -> tuple[LoaderCall, ...]:
    """Return the calls in `cells`, whose offsets refer to the cells joined with line feeds.

    Calls that load the same literals in the same way are merged.
    """
    if not mentions_loader("\n".join(cells)):
        return ()
    calls_by_identity: dict[object, list[LoaderCall]] = {}
    for call in _CallFinder(PythonSource(cells)).iter_calls():
        text_identity = call.value.offset_map.segments if call.value else call.offsets
        identity = text_identity or call.offsets, call.loader, call.start, call.parser
        calls_by_identity.setdefault(identity, []).append(call)
    calls = [
        replace(group[0], names=tuple(dict.fromkeys(name for call in group for name in call.names)))
        for group in calls_by_identity.values()
    ]
    name_counts = Counter(name for call in calls for name in call.names)
    return tuple(
        replace(
            call, key=next((name for name in call.names if name_counts[name] == 1), str(number))
        )
        for number, call in enumerate(calls, 1)
    )


class _CallFinder:
    def __init__(self, source: PythonSource) -> None:
        self._source = source
        self._resolver = BindingResolver(source)
        self._qualified_names = _collect_qualified_names(source)

    def iter_calls(self) -> Iterator[LoaderCall]:
        lark_names = [name for name in self._qualified_names if self._find_loader(name)]
        for line in self._source.find_lines("|".join(["fromstring", "Lark", *lark_names])):
            if not line.statements:
                yield from self._iter_invalid_calls(line)
            for index, statement in enumerate(line.statements):
                calls = [
                    self._read_call(node, loader, Location(line, index))
                    for node in ast.walk(statement)
                    if isinstance(node, ast.Call)
                    and (loader := self._find_loader(_get_dotted_name(node.func)))
                ]
                yield from sorted(calls, key=lambda call: call.offsets.start)

    def _find_loader(self, dotted_name: str) -> Loader | None:
        """Return the loader that `dotted_name` is, unless it comes from another package."""
        root, dot, attributes = dotted_name.partition(".")
        qualified_root = self._qualified_names.get(root)
        qualified_name = (qualified_root or root) + dot + attributes
        for loader in _LOADERS:
            is_from_package = not qualified_root or qualified_name.startswith(f"{loader.package}.")
            if is_from_package and f".{qualified_name}".endswith(f".{loader.name}"):
                return loader
        return None

    def _iter_invalid_calls(self, line: LogicalLine) -> Iterator[LoaderCall]:
        code = _STRING_OR_COMMENT.sub(lambda match: " " * len(match[0]), line.text)
        for match in _DOTTED_CALLEE.finditer(code):
            if loader := self._find_loader(match[0]):
                offsets = range(line.start + match.start(), line.start + match.end())
                failure = "this grammar cannot be read, because its statement is not valid Python"
                yield LoaderCall(loader, offsets, failure=failure)

    def _read_call(self, node: ast.Call, loader: Loader, location: Location) -> LoaderCall:
        keywords = {keyword.arg: keyword.value for keyword in node.keywords}
        argument = node.args[0] if node.args else keywords.get(loader.parameter)
        statement = location.line.statements[location.statement_index]
        names = tuple(dict.fromkeys(_iter_variable_names(statement, argument)))
        call = LoaderCall(loader, location.line.get_node_range(node.func), names)
        try:
            if argument is None:
                raise RuntimeValueError(f"the call has no argument `{loader.parameter}`")
            value = StringEvaluator(self._source, self._resolver).evaluate(
                argument, location, allows_lines=loader.package == "nltk"
            )
            if not value.literals:
                raise RuntimeValueError("its text has no string literal")
            start, parser = (
                self._read_option(name, keywords.get(name), location)
                for name in ("start", "parser")
            )
        except RuntimeValueError as error:
            failure = f"this grammar is built at run time, so it cannot be read: {error}"
            return replace(call, failure=failure)
        except LimitError as error:
            return replace(call, failure=f"this grammar cannot be read: {error}")
        if loader.package == "lark" and start is None and None not in keywords:  # No `**options`.
            start = _DEFAULT_LARK_START
        return replace(call, value=value, start=start, parser=parser)

    def _read_option(self, name: str, node: ast.expr | None, location: Location) -> str | None:
        """Return the string that the keyword argument `name` is, or the first one of its list."""
        if isinstance(node, ast.List | ast.Tuple) and node.elts:
            node = node.elts[0]
        if node is None or (isinstance(node, ast.Constant) and node.value is None):
            return None
        try:
            evaluator = StringEvaluator(self._source, self._resolver)
            return evaluator.evaluate(node, location).offset_map.text
        except RuntimeValueError:
            if name == "parser":  # It selects diagnostics, but does not change the grammar.
                return None
            message = f"the argument {format_source_text(name)} is not a string literal"
            raise RuntimeValueError(message) from None


def _collect_qualified_names(source: PythonSource) -> Mapping[str, str]:
    """Return the origin of each name that an import or a class definition binds."""
    qualified_names = {}
    for line in source.find_lines(r"import[\s(*\\]|class\s+\w+\s*[(:\[]"):
        for statement in line.statements:
            match statement:
                case ast.Import(aliases):
                    for alias in aliases:
                        root = alias.name.partition(".")[0]
                        qualified_names[alias.asname or root] = alias.name if alias.asname else root
                case ast.ImportFrom(module, aliases):
                    for alias in aliases:
                        qualified_names[alias.asname or alias.name] = f"{module}.{alias.name}"
                case ast.ClassDef(name):
                    qualified_names[name] = f"__main__.{name}"
    qualified_names.pop("*", None)
    return qualified_names


def _get_dotted_name(node: ast.expr) -> str:
    """Return a name such as `nltk.CFG.fromstring`, or "" for any other expression."""
    attributes = []
    while isinstance(node, ast.Attribute):
        attributes.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(attributes)]) if isinstance(node, ast.Name) else ""


def _iter_variable_names(statement: ast.stmt, argument: ast.expr | None) -> Iterator[str]:
    """Yield the variables that `statement` assigns, and then the one that `argument` reads."""
    nodes: list[ast.expr | None] = []
    if isinstance(statement, ast.Assign):
        nodes += statement.targets
    elif isinstance(statement, ast.AnnAssign):
        nodes.append(statement.target)
    while argument and (trim_call := split_trim_call(argument)):
        _, argument = trim_call
    for node in [*nodes, argument]:
        match node:
            case ast.Name(name) | ast.Attribute(attr=name):
                yield name
