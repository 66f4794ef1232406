"""Estimation from unannotated sentences with the inside-outside algorithm (Baker 1979)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import SkeletaError
from skeleta.generation.enumeration import WordSequence
from skeleta.grammar import Grammar, Rule, Symbol, Terminal
from skeleta.limits import MAX_OUTPUT_RULES
from skeleta.parsing import parse
from skeleta.training.likelihood import CorpusLikelihood
from skeleta.training.relative_frequency import estimate_weights

_WEIGHT_DENOMINATOR = 10**12
"""Each iteration rounds the weights to multiples of the reciprocal of this number."""


class Iteration(NamedTuple):
    """A grammar, the likelihood of the corpus under it, and the expected count of each rule."""

    grammar: Grammar
    likelihood: CorpusLikelihood
    expected_counts: Mapping[Rule, float]


def build_random_grammar(
    sentences: Iterable[WordSequence], nonterminal_count: int, seed: int = 0
) -> Grammar:
    """Return every rule in Chomsky normal form, with random weights (Lari and Young 1990)."""
    words = dict.fromkeys(word for sentence in sentences for word in sentence)
    MAX_OUTPUT_RULES.check_size(nonterminal_count * (nonterminal_count**2 + len(words)))
    names = ["S", *(f"X{number}" for number in range(1, nonterminal_count))]
    rhs_list: list[tuple[Symbol, ...]] = list(product(names, names))
    rhs_list += [(Terminal(word),) for word in words]
    random = Random(seed)
    counts = {Rule(lhs, rhs): random.randint(1, 1000) for lhs in names for rhs in rhs_list}
    return estimate_weights(Grammar("S", tuple(counts)), counts)


def run_inside_outside(
    grammar: Grammar,
    sentences: Iterable[WordSequence],
    start: str | None = None,
    budget: Budget = UNLIMITED,
    *,
    pseudocount: Fraction = Fraction(0),
    tolerance: float = 1e-6,
) -> Iterator[Iteration]:
    """Yield the iterations of expectation maximization. Rule indices are preserved.

    The first iteration has the weights of `grammar`, or uniform ones if it has none. The last is
    the first whose log perplexity differs from the previous one by less than `tolerance`.

    Raises:
        SkeletaError: No sentence has a probability above 0.
        OutOfBudgetError: `budget` expired.
    """
    frequencies = Counter(sentences)
    grammar = estimate_weights(grammar, {})
    previous_score = math.inf
    while True:
        budget.raise_if_expired()
        iteration = _run_expectation_step(grammar, frequencies, start, budget)
        likelihood = iteration.likelihood
        if not likelihood.sentence_count:
            raise SkeletaError("the grammar gives no sentence a probability above 0")
        yield iteration
        score = likelihood.log_probability / max(1, likelihood.token_count)
        if abs(score - previous_score) < tolerance:
            return
        previous_score = score
        budget.raise_if_expired()
        grammar = estimate_weights(grammar, iteration.expected_counts, pseudocount)
        budget.raise_if_expired()
        grammar = _round_weights(grammar)


def _run_expectation_step(
    grammar: Grammar, frequencies: Mapping[WordSequence, int], start: str | None, budget: Budget
) -> Iteration:
    likelihood = CorpusLikelihood()
    unweighted_rules = grammar.strip_weights().rules
    expected_counts: defaultdict[Rule, float] = defaultdict(float)
    for words, frequency in frequencies.items():
        forest = parse(grammar, words, start, budget)
        likelihood = likelihood.add_sentence(len(words), forest.log_probability, frequency)
        for rule_index, count in forest.rule_counts().items():
            expected_counts[unweighted_rules[rule_index]] += frequency * count
    return Iteration(grammar, likelihood, dict(expected_counts))


def _round_weights(grammar: Grammar) -> Grammar:
    """Round the weights. The most probable rule of each nonterminal absorbs the rounding error."""
    numerators = []
    for rule in grammar.rules:
        numerator, denominator = (rule.weight or 0).as_integer_ratio()
        numerators.append((2 * numerator * _WEIGHT_DENOMINATOR + denominator) // (2 * denominator))
    for indices in grammar.rule_indices_by_lhs.values():
        most_probable_index = max(indices, key=lambda index: numerators[index])
        total = sum(numerators[index] for index in indices)
        numerators[most_probable_index] += _WEIGHT_DENOMINATOR - total
    rules = [
        Rule(rule.lhs, rule.rhs, Fraction(numerator, _WEIGHT_DENOMINATOR))
        for rule, numerator in zip(grammar.rules, numerators, strict=True)
    ]
    return Grammar(grammar.start, tuple(rules))
