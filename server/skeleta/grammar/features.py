"""Feature grammars: rules whose nonterminals carry feature structures, as they are written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from enum import IntEnum, auto
from functools import cached_property, partial
from typing import Any, NamedTuple

from skeleta.grammar.model import Grammar, Rule, Symbol, Terminal

TYPE_FEATURE = "*type*"
"""The feature whose value is the name before the brackets: `NP` in `NP[NUM=sg]`."""

SLASH_FEATURE = "*slash*"
"""The feature whose value follows the slash: `NP` in `S/NP`. Where it is absent, it is false."""

TRUE, FALSE = "True", "False"

VARIABLE_PATTERN = re.compile(r"\?[a-zA-Z_][a-zA-Z0-9_]*")


class ValueKind(IntEnum):
    """The kinds of non-atomic value. The kinds after `LIST` are compared, and never merged."""

    VARIABLE = auto()
    STRUCTURE = auto()
    LIST = auto()
    TUPLE = auto()
    SET = auto()
    CONCATENATION = auto()
    UNION = auto()
    TERM = auto()


@dataclass(frozen=True, slots=True)
class Variable:
    """A variable. Its scope is one rule, and its `name` includes the question mark."""

    name: str


@dataclass(frozen=True, slots=True)
class Reference:
    """The structure or list that has the reentrance `tag`, earlier in the same category."""

    tag: str


@dataclass(frozen=True, slots=True)
class Term:
    """A term of the lambda calculus. `text` is what stands between the angle brackets."""

    text: str


@dataclass(frozen=True, slots=True)
class Structure:
    """Pairs of a feature and its value, and the reentrance tag if there is one."""

    features: tuple[tuple[str, Value], ...]
    tag: str = ""


@dataclass(frozen=True, slots=True)
class Collection:
    """A list, a tuple, a set, a concatenation of tuples or a union of sets."""

    kind: ValueKind
    items: tuple[Value, ...]
    tag: str = ""


type Value = str | Variable | Reference | Term | Structure | Collection
"""A `str` is an atom in its canonical spelling, such as `sg`, `3`, `True` or `'New York'`."""


@dataclass(frozen=True, slots=True)
class Category:
    """A nonterminal with its features. `structure` has `name` as its `TYPE_FEATURE`."""

    name: str
    structure: Structure
    text: str = field(compare=False)

    @classmethod
    def from_name(cls, name: str) -> Category:
        """Return the category `name` without features."""
        return cls(name, Structure(((TYPE_FEATURE, name),)), name)

    def __str__(self) -> str:
        return self.text


class FeatureRule(NamedTuple):
    """One production of a feature grammar."""

    lhs: Category
    rhs: tuple[Category | Terminal, ...]

    @property
    def rhs_categories(self) -> list[Category]:
        return [symbol for symbol in self.rhs if isinstance(symbol, Category)]

    def build_backbone_rule(self) -> Rule:
        """Return the rule without its features."""
        rhs: list[Symbol] = [
            symbol.name if isinstance(symbol, Category) else symbol for symbol in self.rhs
        ]
        return Rule(self.lhs.name, tuple(rhs))

    def __str__(self) -> str:
        return " ".join(map(str, (self.lhs, "->", *self.rhs)))


@dataclass(frozen=True, kw_only=True)
class FeatureGrammar(Grammar):
    """A unification grammar. Its `start` and `rules` are its context-free backbone.

    The backbone derives a superset of the sentences. Parsing, generation and the ambiguity search
    test for this class and apply the features. Other analyses call `require_context_free`.

    Attributes:
        feature_rules: For each of `rules`, the rule with its features.
        start_category: The declared start category, or else the first left-hand side.
        line_numbers: For each rule, its line in the file, from 1. Messages cite these.
    """

    feature_rules: tuple[FeatureRule, ...]
    start_category: Category
    line_numbers: tuple[int, ...] = field(compare=False)

    has_features = True

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the fields only, without cached values."""
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        return partial(FeatureGrammar, **values), ()

    @cached_property
    def backbone(self) -> Grammar:
        """The rules without features, with the same indices."""
        return Grammar(self.start, self.rules)

    def format_text(self) -> str:
        """Return the grammar in NLTK's notation, with one rule on each line."""
        declaration = f"% start {self.get_root_category(self.start)}"
        return "\n".join([*map(str, self.feature_rules), declaration, ""])

    def get_root_category(self, name: str) -> Category:
        """Return the category with which the root of a tree of `name` must unify."""
        return self.start_category if name == self.start_category.name else Category.from_name(name)


def iter_values(value: Value) -> Iterator[Value]:
    """Yield `value` and all values inside it, apart from the atoms of structures."""
    queue = [value]
    for item in queue:
        yield item
        if isinstance(item, Structure):
            queue += [child for _, child in item.features if not isinstance(child, str)]
        elif isinstance(item, Collection):
            queue += item.items


def iter_variables(value: Value) -> Iterator[str]:
    """Yield the name of each occurrence of a variable in `value`, also inside terms."""
    for item in iter_values(value):
        if isinstance(item, Variable):
            yield item.name
        elif isinstance(item, Term):
            yield from VARIABLE_PATTERN.findall(item.text)


def format_atom(value: str | int | bool | None) -> str:
    """Return the canonical spelling of a Python value as an atom."""
    is_symbol = isinstance(value, str) and value.isascii() and value.isidentifier()
    return str(value) if is_symbol and value not in (TRUE, FALSE, "None") else repr(value)
