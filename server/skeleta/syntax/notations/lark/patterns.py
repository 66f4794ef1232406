"""Compiles Lark's terminals to regular expressions, with Lark's own functions."""

import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from lark import Token
from lark.exceptions import GrammarError
from lark.lexer import Pattern, PatternRE, PatternStr
from lark.load_grammar import PrepareLiterals, TerminalTreeToPattern, eval_escaping

from skeleta.diagnostics import Diagnostic
from skeleta.errors import LimitError
from skeleta.grammar.graph import find_sccs
from skeleta.limits import MAX_PATTERN_LENGTH
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.builder import StatementError
from skeleta.syntax.notations.lark.loader import Body, Entry, iter_used_names
from skeleta.text.messages import format_source_text

_unescape: Callable[[str], str] = eval_escaping
_convert_literal: Callable[[Token], Any] = PrepareLiterals().literal
_COMBINER = TerminalTreeToPattern()
_UNICODE_PROPERTY = re.compile(r"\\[pP]\{")
"""It needs the `regex` module, which `Lark(..., regex=True)` selects."""


class _UnknownPatternError(Exception):
    """A part of the terminal has no pattern. Any error about that is reported elsewhere."""


@lru_cache(maxsize=4096)
def _compile_literal(first: str, source: str) -> Pattern | None:
    if source != first:
        bounds = [first[1:-1], source[len(first) + 3 : -1]]
        if any(len(_unescape(bound)) != 1 for bound in bounds):
            raise GrammarError("each end of a range must be one character")
        pattern: Pattern = PatternRE(f"[{bounds[0]}-{bounds[1]}]")
    elif source.rstrip("i") == '""':
        raise GrammarError("it is empty: for an optional item, use `?`")
    else:
        token = Token("STRING" if source[0] == '"' else "REGEXP", source)
        (pattern,) = _convert_literal(token).children
    if isinstance(pattern, PatternRE):
        if _UNICODE_PROPERTY.search(pattern.value):
            return None
        compile_regexp(pattern.to_regexp())
    return pattern


@lru_cache(maxsize=4096)
def compile_regexp(regexp: str) -> re.Pattern[str]:
    """Compile `regexp` without warnings about its style, or raise `GrammarError`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(regexp)
    except re.PatternError as error:
        raise GrammarError(error.msg) from None
    except (RecursionError, OverflowError) as error:
        raise GrammarError("it is too large for Python's `re` module") from error


def compile_literal(literal: ast.Literal) -> Pattern | None:
    """Return the pattern of a string, range or regexp, or None if `re` lacks its features.

    Raises:
        StatementError: Lark rejects `literal`.
    """
    try:
        return _compile_literal(literal.text, literal.source)
    except (GrammarError, ValueError) as error:
        reason = error.args[0] if len(error.args) == 1 else "it has an invalid escape sequence"
        message = f"{format_source_text(literal.source)} is not a valid terminal: {reason}"
        raise StatementError(message, literal.span) from None


class TerminalCompiler:
    """Compiles the terminals among `entries` on construction.

    Attributes:
        patterns: The pattern of each terminal that has a known one.
    """

    def __init__(self, entries: Mapping[str, Entry], unknown_names: frozenset[str]) -> None:
        self._entries = entries
        self._unknown_names = unknown_names
        self.patterns: dict[str, Pattern] = {}
        self.errors: list[Diagnostic] = []
        uses = {
            name: list(iter_used_names(entry))
            for name, entry in entries.items()
            if entry.is_terminal
        }
        for component in find_sccs(uses):
            if (name := component[0]) not in uses:
                continue
            if len(component) > 1 or name in uses[name]:
                name = min(component, key=lambda member: entries[member].span)
                message = f"the terminal `{name}` contains itself: only a rule can be recursive"
                self.errors.append(ast.make_syntax_error(message, entries[name].span))
            elif entries[name].bodies and (pattern := self.compile_bodies(entries[name].bodies)):
                self.patterns[name] = pattern

    def compile_bodies(self, bodies: Sequence[Body]) -> Pattern | None:
        """Return the pattern of a terminal's statements, or None after recording any error."""
        body = bodies[0]
        try:
            # Lark puts each extension before the alternatives that it extends.
            patterns = self._compile_alternatives(body.node.alternatives, body)
            for body in bodies[1:]:
                extension = self._compile_alternatives(body.node.alternatives, body)
                patterns.insert(0, _COMBINER.expansions(extension))
            pattern = _COMBINER.expansions(patterns)
            if not pattern.value:
                raise StatementError("a terminal cannot be empty", body.node.name_span)
            MAX_PATTERN_LENGTH.check_size(len(pattern.value))
            return pattern
        except StatementError as error:
            message, span = error.diagnostic.message, error.diagnostic.span
        except (LimitError, ValueError, RecursionError, re.PatternError) as error:
            reason = error if isinstance(error, LimitError) else "Python's `re` module rejects it"
            message, span = f"this terminal cannot be compiled: {reason}", body.node.name_span
        except _UnknownPatternError:
            return None
        self.errors.append(ast.make_syntax_error(message, body.import_span or span))
        return None

    def _compile_alternatives(
        self, alternatives: Sequence[ast.Alternative], body: Body
    ) -> list[Pattern]:
        patterns = []
        for items, _, _, attachments in alternatives:
            if attachments:
                raise StatementError("a terminal cannot have an alias", attachments[0].span)
            parts = [self._compile_item(item, body) for item in items]
            MAX_PATTERN_LENGTH.check_size(sum(len(part.value) for part in parts))
            patterns.append(_COMBINER.expansion(parts))
        return patterns

    def _compile_item(self, item: ast.Expression, body: Body) -> Pattern:
        match item:
            case ast.Group(alternatives):
                return _COMBINER.expansions(self._compile_alternatives(alternatives, body))
            case ast.Repeat(inner, minimum, maximum, _, prefix, suffix):
                counts = [minimum, maximum] if ".." in suffix else [minimum]
                operator = ["~", *counts] if suffix[0] == "~" else ["?" if prefix else suffix]
                return _COMBINER.expr([self._compile_item(inner, body), *operator])
            case ast.Literal():
                pattern = compile_literal(item)
            case ast.Token(terminal):
                name = body.map_name(terminal.word)
                if name not in self._entries and name not in self._unknown_names:
                    raise StatementError(
                        f"the terminal `{terminal.word}` is not defined", item.span
                    )
                pattern = self.patterns.get(name)
            case _:
                raise StatementError("a terminal cannot contain a rule", item.span)
        if pattern is None:
            raise _UnknownPatternError
        return pattern


def is_string(pattern: Pattern | None) -> bool:
    return isinstance(pattern, PatternStr)
