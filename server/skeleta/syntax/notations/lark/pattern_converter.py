"""Converts the regular expression of a terminal to rules for its characters."""

import re
import warnings
from typing import Any, NamedTuple

from skeleta.errors import SkeletaError
from skeleta.grammar import Rhs, Symbol, Terminal
from skeleta.grammar.characters import CharacterSet, Ranges, count_characters
from skeleta.grammar.transform.expression_builder import ExpressionBuilder
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.limits import MAX_REPETITION_COUNT
from skeleta.syntax.notations.lark.automaton import PARSER, build_automaton, compute_class_ranges
from skeleta.syntax.notations.lark.lexer import TERMINAL_NAME
from skeleta.syntax.notations.lark.matcher import TokenMatcher, build_matcher
from skeleta.text.messages import format_source_text

_QUOTED_STRING_IDIOM = re.compile(r"""(?<!["'])(["'])\.\*\?\(\?<!\\\\\)\(\\\\\\\\\)\*\?\1(?!\1)""")
"""Matches the pattern of `common.ESCAPED_STRING`, which has an equivalent without a lookbehind."""


def add_rule(builder: ExpressionBuilder, base_name: str, rhs: Rhs) -> str:
    """Define a new nonterminal with a name like `base_name`, and return that name."""
    name = make_fresh_name(base_name, builder.rules)
    builder.rules[name] = [rhs]
    return name


class ConvertedPattern(NamedTuple):
    """An expression for the texts of a terminal. Without a `matcher`, it may have more of them."""

    rhs: Rhs
    matcher: TokenMatcher | None


class PatternConverter:
    """Converts the syntax trees of `re._parser`, whose depth that parser has already bounded."""

    def __init__(self, builder: ExpressionBuilder) -> None:
        self._builder = builder
        self._name = ""
        self._is_approximate = False

    def convert_pattern(self, pattern: str, name: str) -> ConvertedPattern:
        """Raise `SkeletaError` if `pattern` has a backreference or matches nothing."""
        self._name, self._is_approximate = name, False
        pattern = _QUOTED_STRING_IDIOM.sub(r"\1(?:[^\1\\\\\\n]|\\\\.)*\1", pattern)
        with warnings.catch_warnings(action="ignore"):
            tree = PARSER.parse(pattern)
        rhs = self._convert_sequence(tree, tree.state.flags)
        matcher = None if self._is_approximate else build_matcher(build_automaton(pattern))
        if matcher and not matcher.has_all_texts:
            rhs = self._convert_matcher(matcher)
        return ConvertedPattern(rhs, matcher)

    def _convert_matcher(self, matcher: TokenMatcher) -> Rhs:
        """Return the first of the right-linear rules, one for each state that reads a character."""
        base = self._name if TERMINAL_NAME.fullmatch(self._name) else "token"
        names: dict[int, Rhs] = {}
        for state, row in matcher.transitions.items():
            names[state] = (add_rule(self._builder, f"{base}_{state}", ()),) if row else ()
        for state, row in matcher.transitions.items():
            rhs_list = [self.build_class(ranges) + names[target] for target, ranges in row.items()]
            if row:
                rule_name = str(names[state][0])
                self._builder.rules[rule_name] = (
                    [*rhs_list, ()] if state in matcher.final_states else rhs_list
                )
        return names[0]

    def _convert_sequence(self, sequence: Any, flags: int) -> Rhs:
        symbols: list[Symbol] = []
        for opcode, operand in sequence:
            for symbol in self._convert_item(opcode, operand, flags):
                if isinstance(symbol, Terminal) and symbols and isinstance(symbols[-1], Terminal):
                    symbols[-1] = Terminal(symbols[-1].word + symbol.word)
                else:
                    symbols.append(symbol)
        return tuple(symbols)

    def _convert_item(self, opcode: Any, operand: Any, flags: int) -> Rhs:
        builder = self._builder
        match opcode.name:
            case "LITERAL" | "NOT_LITERAL" | "ANY" | "IN":
                items = tuple(operand) if opcode.name == "IN" else operand
                return self.build_class(compute_class_ranges(opcode, items, flags))
            case "BRANCH":
                return builder.build_group(self._convert_sequence(i, flags) for i in operand[1])
            case "SUBPATTERN":
                _, added_flags, removed_flags, body = operand
                return self._convert_sequence(body, (flags | added_flags) & ~removed_flags)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                minimum, maximum, body = operand
                # `re` leaves a loop after an empty iteration, which an automaton does not model.
                has_empty_iteration = maximum > 1 and body.getwidth()[0] == 0
                self._is_approximate |= has_empty_iteration or opcode.name == "POSSESSIVE_REPEAT"
                maximum = None if maximum == PARSER.MAXREPEAT else maximum
                MAX_REPETITION_COUNT.check_size(maximum or minimum)
                return builder.build_repetition(
                    self._convert_sequence(body, flags), minimum, maximum
                )
            case "AT" | "ASSERT" | "ASSERT_NOT" | "ATOMIC_GROUP":
                self._is_approximate = True
                return (
                    self._convert_sequence(operand, flags) if opcode.name == "ATOMIC_GROUP" else ()
                )
        raise self._build_error("it has a backreference, or matches nothing")

    def build_class(self, ranges: Ranges) -> Rhs:
        if not ranges:
            raise self._build_error("one of its classes matches nothing")
        if count_characters(ranges) == 1:
            return (Terminal(chr(ranges[0][0])),)
        return self._builder.build_class(CharacterSet(ranges))

    def _build_error(self, reason: str) -> SkeletaError:
        return SkeletaError(
            f"cannot express the terminal {format_source_text(self._name)}: {reason}"
        )
