"""The conventional precedence and associativity of operators."""

from collections.abc import Set
from enum import Enum, auto
from typing import Literal, NamedTuple

type Associativity = Literal["left", "right"]


class Fixity(Enum):
    INFIX = auto()
    PREFIX = auto()
    POSTFIX = auto()


class Convention(NamedTuple):
    """A precedence level.

    Attributes:
        name: The suffix of the level's nonterminal.
        fixity: The position of its operators.
        associativity: The conventional one of an infix level, or None if the user must choose.
        spellings: Its operators in lower case, separated by spaces. `_` separates two tokens.
    """

    name: str
    fixity: Fixity
    associativity: Associativity | None = None
    spellings: str = ""


BINDER = Convention("binder", Fixity.PREFIX)
"""A prefix of several symbols, such as `'if' C 'then'`. Its operand extends as far as possible."""
UNKNOWN_INFIX = Convention("level", Fixity.INFIX)
"""Each rule with an unknown operator has a level here, in the order of the rules."""
ASSIGNMENT = Convention("assignment", Fixity.INFIX, "right", ":= <- ← += -= *= /= %= &= |= ^=")
CONDITIONAL = Convention("conditional", Fixity.INFIX, "right", "?_: if_else")
BITWISE_XOR = Convention("xor", Fixity.INFIX, "left")
EQUALITY = Convention("equality", Fixity.INFIX, "left", "= == === != !== <> ≠ is is_not")
COMPARISON = Convention("comparison", Fixity.INFIX, "left", "< <= > >= ≤ ≥ in not_in ∈")
UNARY = Convention("unary", Fixity.PREFIX)
"""A sign, `!`, `~`, and every other prefix of one symbol."""
JUXTAPOSITION = Convention("juxtaposition", Fixity.INFIX)
POSTFIX = Convention("postfix", Fixity.POSTFIX)

CONVENTIONS = (
    Convention("sequence", Fixity.INFIX, "left", ";"),
    Convention("list", Fixity.INFIX, "left", ","),
    BINDER,
    ASSIGNMENT,
    UNKNOWN_INFIX,
    CONDITIONAL,
    Convention("equivalence", Fixity.INFIX, "left", "<-> <=> ↔ ⇔ iff"),
    Convention("implication", Fixity.INFIX, "right", "-> => → ⇒ implies"),
    Convention("disjunction", Fixity.INFIX, "left", "|| or ∨"),
    Convention("exclusion", Fixity.INFIX, "left", "xor ⊕"),
    Convention("conjunction", Fixity.INFIX, "left", "&& and ∧"),
    Convention("union", Fixity.INFIX, "left", "|"),
    BITWISE_XOR,
    Convention("intersection", Fixity.INFIX, "left", "&"),
    Convention("negation", Fixity.PREFIX, None, "not ¬"),
    EQUALITY,
    COMPARISON,
    Convention("shift", Fixity.INFIX, "left", "<< >> >>>"),
    Convention("sum", Fixity.INFIX, "left", "+ - − plus minus ∪"),
    Convention("product", Fixity.INFIX, "left", "* / % × ÷ · // @ div mod times divided_by ∩"),
    UNARY,
    Convention("power", Fixity.INFIX, "right", "^ ** ↑"),
    JUXTAPOSITION,
    POSTFIX,
)
"""From loosest to tightest, as in logic and mathematics, and otherwise as in C."""

_CONVENTION_BY_OPERATOR = {
    (convention.fixity, tuple(spelling.split("_"))): convention
    for convention in CONVENTIONS
    for spelling in convention.spellings.split()
}
OPERATOR_WORDS = tuple(words[0] for _, words in _CONVENTION_BY_OPERATOR if len(words) == 1)
"""The known operators that are one token."""


def find_convention(
    fixity: Fixity, words: tuple[str, ...], symbol_count: int, vocabulary: Set[str]
) -> Convention:
    """Return the level of an operator.

    Args:
        fixity: The position of the operator.
        words: The text of its terminals.
        symbol_count: The number of its symbols, including nonterminals.
        vocabulary: All terminals of the grammar. `=` is an assignment if `==` exists, and `^` is
            an exclusive or if `**` does.
    """
    words = tuple(part for word in words for part in word.lower().split())
    if fixity is Fixity.POSTFIX:
        return POSTFIX
    if fixity is Fixity.INFIX:
        if symbol_count == 0:
            return JUXTAPOSITION
        if words == ("=",) and "==" in vocabulary:
            return ASSIGNMENT
        if words == ("^",) and "**" in vocabulary:
            return BITWISE_XOR
    if convention := _CONVENTION_BY_OPERATOR.get((fixity, words)):
        return convention
    if fixity is Fixity.INFIX:
        return UNKNOWN_INFIX
    is_cast = words == ("(", ")")
    return UNARY if symbol_count == 1 or is_cast else BINDER
