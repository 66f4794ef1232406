"""Symbols, rules and grammars. A rule is identified by its index in `Grammar.rules`."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any, ClassVar, NamedTuple

from skeleta.errors import SkeletaError
from skeleta.grammar.declarations import ParserDeclarations
from skeleta.grammar.helpers import HelperName
from skeleta.rich_output import render_rich_output


class Terminal(NamedTuple):
    """A terminal symbol. A nonterminal is a plain `str`, so the two never compare equal.

    Attributes:
        word: The text of the token that the terminal matches.

    Example:
        >>> print(Terminal("dog"))
        'dog'
    """

    word: str

    def __str__(self) -> str:
        return f'"{self.word}"' if "'" in self.word else f"'{self.word}'"


type Symbol = str | Terminal
"""A nonterminal name or a terminal."""

type Rhs = tuple[Symbol, ...]
"""The right-hand side of a rule."""


class Rule(NamedTuple):
    """One production.

    Attributes:
        lhs: The nonterminal on the left-hand side.
        rhs: The symbols on the right-hand side; `()` for an ε-rule.
        weight: The exact weight in the source text, or `None` if the rule has none.

    Example:
        >>> print(Rule("NP", (Terminal("the"), "N")))
        NP -> 'the' N
    """

    lhs: str
    rhs: Rhs
    weight: Fraction | None = None

    @property
    def is_unit(self) -> bool:
        """Whether the right-hand side is one nonterminal."""
        return len(self.rhs) == 1 and isinstance(self.rhs[0], str)

    def __str__(self) -> str:
        """Format the rule without its weight."""
        return f"{self.lhs} -> {' '.join(map(str, self.rhs)) or 'ε'}"


class Size(NamedTuple):
    """The size of a grammar.

    Attributes:
        nonterminals: The number of defined nonterminals.
        rules: The number of rules, including duplicates.
    """

    nonterminals: int
    rules: int

    def is_smaller_than(self, other: Size) -> bool:
        """Return whether one count is lower than in `other` and neither count is higher."""
        return (
            self != other and self.nonterminals <= other.nonterminals and self.rules <= other.rules
        )


@dataclass(frozen=True)
class Grammar:
    """An immutable context-free grammar.

    Attributes:
        start: The start symbol.
        rules: The rules in source order, including duplicates.
        declarations: How Bison or Lark's LALR(1) parser resolves conflicts, or None. Parsing and
            the ambiguity search honor them. A grammar that is derived from this one has none.

    Example:
        >>> grammar = Grammar("S", (Rule("S", (Terminal("a"), "S")), Rule("S", ())))
        >>> grammar.size
        Size(nonterminals=1, rules=2)
    """

    start: str
    rules: tuple[Rule, ...]
    declarations: ParserDeclarations | None = field(default=None, repr=False)

    has_features: ClassVar[bool] = False
    """Whether this is a `FeatureGrammar`, of which `rules` are only the context-free backbone."""

    def __reduce__(self) -> tuple[type[Grammar], tuple[object, ...]]:
        """Pickle the fields only, without cached values."""
        return Grammar, (self.start, self.rules, self.declarations)

    def _repr_html_(self) -> str:
        return render_rich_output(self)

    @cached_property
    def analysis_cache(self) -> dict[Hashable, Any]:
        """The storage of the decorators in `skeleta.grammar.cache`."""
        return {}

    @cached_property
    def rule_indices_by_lhs(self) -> Mapping[str, Sequence[int]]:
        """The rule indices of each defined nonterminal, in order of first definition."""
        indices_by_lhs: defaultdict[str, list[int]] = defaultdict(list)
        for index, rule in enumerate(self.rules):
            indices_by_lhs[rule.lhs].append(index)
        return dict(indices_by_lhs)

    @cached_property
    def nonterminals(self) -> tuple[str, ...]:
        """The nonterminals that have a rule, in order of first definition."""
        return tuple(self.rule_indices_by_lhs)

    @cached_property
    def helpers(self) -> tuple[str, ...]:
        """The `nonterminals` that a notation generated for its operators."""
        return tuple([name for name in self.rule_indices_by_lhs if type(name) is HelperName])

    @cached_property
    def rhs_symbols(self) -> tuple[Symbol, ...]:
        """The symbols on right-hand sides, in order of first occurrence."""
        return tuple(dict.fromkeys(chain.from_iterable([rule.rhs for rule in self.rules])))

    @cached_property
    def terminals(self) -> tuple[Terminal, ...]:
        """The terminals, in order of first occurrence."""
        return tuple(symbol for symbol in self.rhs_symbols if isinstance(symbol, Terminal))

    @cached_property
    def undefined_nonterminals(self) -> tuple[str, ...]:
        """The nonterminals that occur on a right-hand side and have no rule."""
        return tuple(
            symbol
            for symbol in self.rhs_symbols
            if isinstance(symbol, str) and symbol not in self.rule_indices_by_lhs
        )

    @cached_property
    def is_weighted(self) -> bool:
        """Whether every rule has a weight. If one is missing, all weights are ignored."""
        return bool(self.rules) and all(rule.weight is not None for rule in self.rules)

    @cached_property
    def ranks(self) -> tuple[int, ...]:
        """The ranks of σ in the skeletal alphabet: the lengths of the right-hand sides, sorted."""
        return tuple(sorted({len(rule.rhs) for rule in self.rules}))

    @property
    def skeletal_alphabet(self) -> str:
        """The skeletal alphabet formatted for messages, such as `σ with ranks 1, 2`."""
        noun = "rank" if len(self.ranks) == 1 else "ranks"
        return f"σ with {noun} {', '.join(map(str, self.ranks))}"

    @property
    def size(self) -> Size:
        """The numbers of defined nonterminals and of rules, without helpers and their rules."""
        indices_by_lhs = self.rule_indices_by_lhs
        helper_rule_count = sum(len(indices_by_lhs[name]) for name in self.helpers)
        return Size(len(indices_by_lhs) - len(self.helpers), len(self.rules) - helper_rule_count)

    @cached_property
    def distinct_rule_weights(self) -> Mapping[int, Fraction | None]:
        """The first index of each distinct rule, mapped to the total weight of its duplicates.

        The keys are in ascending order. Every value is `None` unless `is_weighted`.
        """
        weights: dict[int, Fraction | None]
        if self.is_weighted:
            weights = {index: rule.weight for index, rule in enumerate(self.rules)}
        else:
            weights = dict.fromkeys(range(len(self.rules)))
        for group in group_duplicate_rules(self.rules):
            if self.is_weighted:
                weights[group[0]] = sum_rule_weights(self.rules[index] for index in group)
            for index in group[1:]:
                del weights[index]
        return weights

    def require_context_free(self, operation: str) -> None:
        """Raise `SkeletaError` if `has_features`. `operation` is the subject of its message."""
        if self.has_features:
            raise SkeletaError(f"{operation} is not offered for feature grammars")

    def strip_declarations(self) -> Grammar:
        """Return the same rules without precedence, so that every derivation is a parse tree."""
        return self if self.declarations is None else Grammar(self.start, self.rules)

    def strip_weights(self) -> Grammar:
        """Return the same rules without weights."""
        return Grammar(self.start, tuple(Rule(rule.lhs, rule.rhs) for rule in self.rules))


def group_duplicate_rules(rules: Sequence[Rule]) -> list[list[int]]:
    """Group the indices of `rules` that have the same `lhs` and `rhs`, whatever their weights.

    Returns:
        The groups of two or more indices. Each group and the list of groups are sorted.
    """
    productions = [(rule.lhs, rule.rhs) for rule in rules]
    if len(set(productions)) == len(productions):
        return []
    groups: defaultdict[tuple[str, Rhs], list[int]] = defaultdict(list)
    for index, production in enumerate(productions):
        groups[production].append(index)
    return [group for group in groups.values() if len(group) > 1]


def sum_rule_weights(rules: Iterable[Rule]) -> Fraction:
    """Return the total weight of `rules`. A missing weight counts as 0."""
    return sum((rule.weight for rule in rules if rule.weight is not None), Fraction(0))
