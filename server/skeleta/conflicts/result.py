"""The result types of the conflict analysis."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from skeleta.grammar import Tree
from skeleta.lr.examples import Example
from skeleta.text.messages import format_count

END_OF_INPUT = "$end"
"""The `token` of a conflict at the end of the input."""


class ConflictKind(StrEnum):
    SHIFT_REDUCE = "shift/reduce"
    REDUCE_REDUCE = "reduce/reduce"
    FIRST_FIRST = "first/first"
    FIRST_FOLLOW = "first/follow"


class ConflictAction(StrEnum):
    REDUCE = "reduce"
    SHIFT = "shift"
    PREDICT = "predict"


class ConflictRule(NamedTuple):
    """A rule that takes part in a conflict.

    Attributes:
        rule: The rule in the grammar's notation, as the parser generator expands it.
        line: Its line, counted from 1.
        action: What the parser could do with it: `reduce`, `shift` or, in LL(1), `predict`.
        item: `rule` with `•` at the parser's position.
        rule_index: The index of the written rule in the grammar.
    """

    rule: str
    line: int
    action: ConflictAction
    item: str
    rule_index: int


@dataclass(frozen=True)
class ParserConflict:
    """A point at which a deterministic parser has several actions.

    Attributes:
        kind: `shift/reduce` or `reduce/reduce`, or in LL(1) `first/first` or `first/follow`.
        token: The lookahead terminal, or `$end`.
        rules: The competing rules, reductions first.
        example: A sentence that reaches the conflict, as `parse` takes it. None if none was found,
            as when precedence makes the state unreachable.
        ambiguous: True if `example` has two parse trees that first differ at this conflict. False
            if it is proved that no sentence has, so that more lookahead would select the action,
            or the two rules are copies. None if that is undecided.
        state: The number of the LALR(1) state, which is not Bison's number. None in LL(1).
        sentences: The terminals of `example`. Unless `ambiguous`, they need the first action, and a
            sentence that needs the other action follows.
        trees: The two parse trees of `example`, if `ambiguous`.
    """

    kind: ConflictKind
    token: str
    rules: tuple[ConflictRule, ...]
    example: str | None
    ambiguous: bool | None
    state: int | None = None
    sentences: tuple[Example, ...] = ()
    trees: tuple[Tree, ...] = ()


@dataclass(frozen=True)
class ConflictReport:
    """The conflicts of a grammar. Counts follow Bison's conventions.

    Attributes:
        states: The number of LALR(1) states, or None in LL(1).
        shift_reduce: The number of pairs of a state and a token that can be shifted and reduced on.
        reduce_reduce: For each state and token, the number of reductions after the first.
        conflicts: One for each of those, or for each LL(1) conflict.
    """

    states: int | None
    shift_reduce: int
    reduce_reduce: int
    conflicts: tuple[ParserConflict, ...]

    @property
    def summary(self) -> str:
        """The counts as one line of text."""
        if self.states is None:
            count = len(self.conflicts)
            return format_count(count, "LL(1) conflict") if count else "no LL(1) conflict"
        states = format_count(self.states, "LALR(1) state")
        if not self.conflicts:
            return f"{states}, no conflict"
        reduce_reduce = format_count(self.reduce_reduce, "reduce/reduce conflict")
        return f"{states}, {self.shift_reduce:,} shift/reduce and {reduce_reduce}"
