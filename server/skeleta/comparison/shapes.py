"""Compares the shapes of the trees of two grammars, in which an operator is no node."""

from contextlib import suppress

from skeleta.automata import difference
from skeleta.budget import Budget
from skeleta.comparison.differences import find_exclusive_skeletons
from skeleta.comparison.result import ComparisonVerdict, DifferenceWitness, ExclusiveTree
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.helpers import is_helper
lazy from skeleta.comparison.stepwise import decode_witness, encode_grammar

_HELPER_MARKER = "\nhelper"
_OPERATOR_BUDGET_SHARE = 0.3


class ShapeComparator:
    """Compares the skeletons of two grammars, without the nodes of helpers, on construction."""

    def __init__(self, first: Grammar, second: Grammar, budget: Budget) -> None:
        self._grammars = self._compared_grammars = first, second
        self._is_encoded = bool(first.helpers or second.helpers)
        self._compared_witness: DifferenceWitness | None = None
        try:
            if self._is_encoded and _have_same_operators(first, second, budget):
                self.verdict = ComparisonVerdict.SAME
                return
            if self._is_encoded:
                self._compared_grammars = (
                    encode_grammar(first, budget),
                    encode_grammar(second, budget),
                )
            result = difference(*self._compared_grammars, budget=budget)
        except OutOfBudgetError, LimitError:
            self.verdict = ComparisonVerdict.UNDECIDED
            return
        self.verdict = ComparisonVerdict.DIFFERENT if result else ComparisonVerdict.SAME
        if result:
            self._compared_witness = DifferenceWitness(result.skeleton, result.size, result.only_in)

    @property
    def witness(self) -> DifferenceWitness | None:
        witness = self._compared_witness
        return decode_witness(witness) if witness and self._is_encoded else witness

    def find_exclusive_trees(
        self, budget: Budget
    ) -> tuple[ExclusiveTree | None, ExclusiveTree | None]:
        if self._compared_witness is None:
            return None, None
        trees = find_exclusive_skeletons(self._compared_grammars, self._compared_witness, budget)
        first, second = (
            tree and tree._replace(rules={index: grammar.rules[index] for index in tree.rules})
            for tree, grammar in zip(trees, self._grammars, strict=True)
        )
        return first, second


def _have_same_operators(first: Grammar, second: Grammar, budget: Budget) -> bool:
    """Return whether the skeletons are proved equal with helper nodes in the same positions.

    That implies equal shapes, and needs no state for each copy of a counted repetition.
    """
    share = budget.allocate_share(_OPERATOR_BUDGET_SHARE)
    with suppress(OutOfBudgetError):
        return difference(_mark_helpers(first), _mark_helpers(second), budget=share) is None
    return False


def _mark_helpers(grammar: Grammar) -> Grammar:
    rules = (
        Rule(lhs, (_HELPER_MARKER, *rhs) if is_helper(lhs) else rhs)
        for lhs, rhs, _ in grammar.rules
    )
    return Grammar(grammar.start, tuple(rules))
