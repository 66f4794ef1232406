"""Context-free grammars that derive the sentences of a feature grammar, up to some length."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.errors import UnboundedStructureError
from skeleta.grammar import Grammar, cache_per_grammar
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.grammar.features import FeatureGrammar
from skeleta.unification.automaton import FeatureAutomaton
from skeleta.unification.chart import build_root_graph
from skeleta.unification.instantiation import Instantiation
from skeleta.unification.projection import remove_passive_features

DEFAULT_MAX_STEPS = 20_000
_MAX_INCOMPLETE_LENGTH = 50


class Approximation(NamedTuple):
    """A subset of the language of a feature grammar.

    Attributes:
        grammar: A context-free grammar with the same start symbol. Its other names are internal.
        length: `grammar` has every sentence of up to this many words. It is `math.inf` if the two
            languages are equal.
    """

    grammar: Grammar
    length: float

    @property
    def is_exact(self) -> bool:
        return self.length == math.inf


def iter_approximations(
    grammar: FeatureGrammar, start: str, budget: Budget, *, preserves_ambiguity: bool = False
) -> Iterator[Approximation]:
    """Yield approximations of increasing length. The last, if there is a last, is exact.

    With `preserves_ambiguity`, a sentence with two feature trees has two trees in each of them.

    Raises:
        OutOfBudgetError: `budget` expired, or the structures exceed a size limit.
    """
    grammar = remove_passive_features(grammar, preserves_ambiguity=preserves_ambiguity)
    instantiation = _create_instantiation(grammar, start)
    while instantiation.extend(budget):
        yield _build_approximation(instantiation, grammar, start)


@cache_per_grammar
def compute_approximation(
    grammar: Grammar, start: str, max_steps: int, budget: Budget
) -> Approximation:
    """Return the best approximation of the `FeatureGrammar` within `max_steps` unifications.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    assert isinstance(grammar, FeatureGrammar)
    grammar = remove_passive_features(grammar)
    instantiation = _create_instantiation(grammar, start)
    extend_within_limits(instantiation, budget, max_steps + len(grammar.terminals))
    return _build_approximation(instantiation, grammar, start)


def extend_within_limits(instantiation: Instantiation, budget: Budget, max_steps: int) -> None:
    """Extend `instantiation` until it is complete or reaches a limit other than `budget`."""
    with suppress(UnboundedStructureError):
        while instantiation.length < _MAX_INCOMPLETE_LENGTH:
            if not instantiation.extend(budget, max_steps):
                break


def _create_instantiation(grammar: FeatureGrammar, start: str) -> Instantiation:
    return Instantiation(FeatureAutomaton(grammar, find_useful_rules(grammar.backbone, [start])))


def _build_approximation(
    instantiation: Instantiation, grammar: FeatureGrammar, start: str
) -> Approximation:
    instance = instantiation.build_grammar(start, build_root_graph(grammar, start))
    return Approximation(instance, math.inf if instantiation.is_complete else instantiation.length)
