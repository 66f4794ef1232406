"""Building the nonterminals of the precedence levels.

An operator family derives operands that are joined by infix operators, each with any number of
prefix and postfix operators. The new rules derive the same sentences, each in one way.

A prefix operator can follow a tighter infix operator, as in `2 ^ - 3` and `a == not b`, and its
operand then extends as far as its own level allows. So every prefix operator is introduced at the
operand position. What keeps `- 2 ^ 3` from being `(- 2) ^ 3` is that the left operand of an infix
operator is *closed*: it cannot end in the operand of a looser prefix operator. A level therefore
has one nonterminal for each set of excluded prefix levels with which it is used.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from skeleta.errors import SkeletaError
from skeleta.grammar import Rhs, Rule
from skeleta.grammar.edit import GrammarEdit
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.refactor.names import collect_used_names
from skeleta.refactor.precedence.conventions import Associativity, Fixity
from skeleta.refactor.precedence.operators import (
    Alternative,
    OperatorFamily,
    OperatorLevel,
    classify_operators,
)
from skeleta.refactor.precedence.spellings import find_operator_spellings
from skeleta.syntax import Document
from skeleta.text.span import Span


def build_precedence_edit(
    document: Document, name: str, associativity: Associativity = "left"
) -> GrammarEdit:
    """Return the edit that rewrites the operator rules of `name` into precedence levels.

    In a weighted grammar each operator keeps its probability, and the unit rule to the next level
    has the remainder. A preterminal that mixes levels is replaced by its alternatives, and is
    deleted if that leaves it unused.

    Args:
        document: The document to edit.
        name: The expression nonterminal.
        associativity: The associativity of the operators that have no conventional one.

    Raises:
        SkeletaError: The document has a syntax error, `name` lacks an infix rule or an operand, or
            its weights are incomplete.
    """
    document.require_no_syntax_errors()
    grammar = document.grammar
    family = classify_operators(grammar, name, find_operator_spellings(document))
    if not family.is_complete:
        raise SkeletaError(
            f"`{name}` needs an infix rule, which starts and ends with `{name}`, and an operand"
            " rule, which does neither"
        )
    if family.mixed_words:
        raise SkeletaError(
            f"`{family.mixed_words[0]}` matches operators of different precedence levels: define"
            " one terminal for each level"
        )
    rule_indices = grammar.rule_indices_by_lhs[name]
    if grammar.is_weighted:
        if not any(operand.probability for operand in family.operands):
            raise SkeletaError(f"only the operator rules of `{name}` have a probability above 0")
    elif any(grammar.rules[index].weight is not None for index in rule_indices):
        raise SkeletaError("some rules have no probability: add it first")

    new_rules = _Stratifier(document, name, family, associativity).build_rules()
    rules_by_origin: dict[int, list[Rule]] = {index: [] for index in rule_indices}
    for origin_index, rule in new_rules:
        rules_by_origin[origin_index].append(rule)
    if _has_inner_comments(document, rule_indices):  # Each rule stays beside its comment.
        replace = dict(rules_by_origin)
    else:
        replace = {index: [] for index in rule_indices}
        replace[rule_indices[0]] = [rule for _, rule in new_rules]
    replace |= {index: [] for index in _find_unused_rules(document, replace, family)}
    successors = _select_successors(family, rules_by_origin)
    return GrammarEdit(replace, successors=successors, updates_example_counts=True)


def _select_successors(
    family: OperatorFamily, rules_by_origin: Mapping[int, Sequence[Rule]]
) -> dict[int, Sequence[Rule]]:
    """Omit infix rules and the unit rules between levels, which need no `accept` directive."""
    successors = dict(rules_by_origin)
    for level in family.levels:
        for operator in level.operators:
            rules = () if level.fixity is Fixity.INFIX else rules_by_origin[operator.rule_index]
            successors[operator.rule_index] = [rule for rule in rules if len(rule.rhs) > 1]
    return successors


def _has_inner_comments(document: Document, rule_indices: Sequence[int]) -> bool:
    """Return whether a comment starts below the first of the rules and not below the last."""
    first_line = document.get_rule_origin(rule_indices[0]).body.line
    last_line = document.get_rule_origin(rule_indices[-1]).body.line
    comments = document.find_comments(Span(first_line, 0, last_line + 1, 0))
    return any(first_line < comment.span.line <= last_line for comment in comments)


def _find_unused_rules(
    document: Document, replace: Mapping[int, Sequence[Rule]], family: OperatorFamily
) -> list[int]:
    """Return the rules of the expanded preterminals that nothing uses after `replace`."""
    grammar = GrammarEdit(replace).apply_to(document.grammar)
    unused_names = set(family.expanded_names).difference(document.roots)
    while used_names := unused_names.intersection(
        chain.from_iterable(rule.rhs for rule in grammar.rules if rule.lhs not in unused_names)
    ):
        unused_names -= used_names
    rule_indices_by_lhs = document.grammar.rule_indices_by_lhs
    return sorted(index for name in unused_names for index in rule_indices_by_lhs[name])


class _Stratum(NamedTuple):
    """A new nonterminal.

    Attributes:
        rank: The index of its infix level. The three ranks after those are for prefix operators,
            postfix operators and operands.
        excluded_count: How many of the loosest prefix levels cannot be open at its right edge.
    """

    rank: int
    excluded_count: int


class _Stratifier:
    """Builds the rules of the strata that are reachable from the expression nonterminal."""

    def __init__(
        self, document: Document, name: str, family: OperatorFamily, associativity: Associativity
    ) -> None:
        self._expression_name = name
        self._is_weighted = document.grammar.is_weighted
        self._used_names = collect_used_names(document)
        self._default_associativity = associativity
        self._operands = family.operands
        # An infix level has the number of looser prefix levels, and a prefix level the reverse.
        self._infix_levels: list[tuple[OperatorLevel, int]] = []
        self._prefix_levels: list[tuple[OperatorLevel, int]] = []
        self._postfix_operators: Sequence[Alternative] = ()
        for level in family.levels:
            if level.fixity is Fixity.INFIX:
                self._infix_levels.append((level, len(self._prefix_levels)))
            elif level.fixity is Fixity.PREFIX:
                self._prefix_levels.append((level, len(self._infix_levels)))
            else:
                self._postfix_operators = level.operators
        self._prefix_rank = len(self._infix_levels)
        self._postfix_rank = self._prefix_rank + 1
        self._operand_rank = self._prefix_rank + 2
        self._names = {_Stratum(0, 0): name}
        self._pending = deque(self._names)

    def build_rules(self) -> list[tuple[int, Rule]]:
        """Return the new rules from loosest to tightest, each after the index of its origin."""
        rules_by_stratum = defaultdict[_Stratum, list[tuple[int, Rule]]](list)
        while self._pending:
            stratum = self._pending.popleft()
            for rhs, probability, origin_index in self._iter_alternatives(stratum):
                rule = Rule(self._names[stratum], rhs, probability if self._is_weighted else None)
                rules_by_stratum[stratum].append((origin_index, rule))
        return [item for stratum in sorted(rules_by_stratum) for item in rules_by_stratum[stratum]]

    def _iter_alternatives(self, stratum: _Stratum) -> Iterator[Alternative]:
        """Yield the entire right-hand sides of `stratum`, ending with its unit rule if any."""
        if stratum.rank == self._operand_rank:
            total = sum(operand.probability for operand in self._operands) or 1
            for operand in self._operands:
                yield operand._replace(probability=operand.probability / total)
            return
        alternatives = [
            operator._replace(symbols=(*left, *operator.symbols, *right))
            for left, operators, right in self._iter_operator_groups(stratum)
            for operator in operators
        ]
        yield from alternatives
        remainder = Fraction(1) - sum(alternative.probability for alternative in alternatives)
        next_name = self._get_name(stratum.rank + 1, stratum.excluded_count)
        yield Alternative((next_name,), remainder, alternatives[-1].rule_index)

    def _iter_operator_groups(
        self, stratum: _Stratum
    ) -> Iterator[tuple[Rhs, Sequence[Alternative], Rhs]]:
        """Yield the operators of `stratum` between their left and right operands."""
        rank, excluded_count = stratum
        if rank == self._postfix_rank:
            yield (self._names[stratum],), self._postfix_operators, ()
        elif rank == self._prefix_rank:
            for level, operand_rank in self._prefix_levels[excluded_count:]:
                yield (), level.operators, (self._get_name(operand_rank, excluded_count),)
        else:
            level, looser_prefix_count = self._infix_levels[rank]
            is_left = (level.associativity or self._default_associativity) == "left"
            left_rank, right_rank = (rank, rank + 1) if is_left else (rank + 1, rank)
            right_name = self._get_name(right_rank, excluded_count)
            yield (self._get_name(left_rank, looser_prefix_count),), level.operators, (right_name,)

    def _get_name(self, rank: int, excluded_count: int) -> str:
        """Return the name of the first non-empty stratum from `rank`, and schedule a new one."""
        if rank == self._prefix_rank and excluded_count == len(self._prefix_levels):
            rank = self._postfix_rank
        if rank == self._postfix_rank and not self._postfix_operators:
            rank = self._operand_rank
        stratum = _Stratum(rank, excluded_count if rank <= self._prefix_rank else 0)
        if stratum not in self._names:
            level_names = [level.name for level, _ in self._infix_levels]
            suffix = [*level_names, "prefix", "postfix", "atom"][rank]
            if stratum.excluded_count:
                suffix += "_closed"
            name = make_fresh_name(f"{self._expression_name}_{suffix}", self._used_names)
            self._used_names.add(name)
            self._names[stratum] = name
            self._pending.append(stratum)
        return self._names[stratum]
