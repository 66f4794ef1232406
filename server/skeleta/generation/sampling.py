"""Sample a grammar's sentences according to their probability."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import prod
from random import Random
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import SkeletaError
from skeleta.generation.enumeration import WordSequence
from skeleta.grammar import Grammar, Rule, Symbol, Terminal
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.grammar.analysis.shortest_yield import compute_shortest_yields
from skeleta.grammar.characters import CharacterSet, list_character_sets, sample_character
from skeleta.grammar.dispatch import is_feature_grammar
from skeleta.grammar.probability.partition_function import compute_partition_function
from skeleta.grammar.transform.epsilon_removal import remove_epsilon_rules
from skeleta.grammar.transform.error_rules import disable_error_rules
from skeleta.limits import MAX_SENTENCE_LENGTH
lazy from skeleta.generation.features import iter_sampled_feature_sentences

_NATURAL_WORD_COUNT = 25
_NATURAL_CHARACTER_COUNT = 80
_EXPANSIONS_PER_POLL = 256
_MAX_CONSECUTIVE_REJECTIONS = 500
"""After this many rejections in a row, the default length limit is doubled."""


class _SampledRule(NamedTuple):
    reversed_rhs: list[Symbol]
    """The symbols to push on the stack, without the nonterminals that derive only ε."""
    excess_length: int
    """The rule's shortest yield minus that of its left-hand side."""


class _RuleDistribution(NamedTuple):
    """The rules of one nonterminal."""

    rules: list[_SampledRule]
    cumulative_weights: list[float]


def iter_sampled_sentences(
    grammar: Grammar,
    seed: int = 0,
    start: str | None = None,
    budget: Budget = UNLIMITED,
    *,
    max_length: int | None = None,
) -> Iterator[WordSequence]:
    """Yield independent random sentences without end, or none if no sentence is short enough.

    In a grammar without weights, the rules of a nonterminal have equal probabilities.

    Args:
        seed: The seed of the random generator. Equal seeds give equal sequences.
        start: The start symbol. The default is that of `grammar`.
        max_length: The maximum number of words. Longer samples are rejected. The default is the
            length of a long natural sentence, and more for a grammar that has few shorter ones.

    Raises:
        OutOfBudgetError: `budget` expired.
        LimitError: The shortest sentence exceeds `MAX_SENTENCE_LENGTH`.
        SkeletaError: The total probability of the sentences underflows a float.
    """
    if is_feature_grammar(grammar):
        yield from iter_sampled_feature_sentences(
            grammar, seed, start or grammar.start, budget, max_length
        )
        return
    grammar, start = disable_error_rules(grammar), start or grammar.start
    grammar = _build_normalized_grammar(grammar, start)
    budget.raise_if_expired()
    shortest_yield = compute_shortest_yields(grammar).get(start)
    if shortest_yield is None or (max_length is not None and shortest_yield.length > max_length):
        return
    MAX_SENTENCE_LENGTH.check_size(shortest_yield.length)
    is_default_length = max_length is None
    if max_length is None:
        has_characters = bool(list_character_sets(grammar))
        natural_length = _NATURAL_CHARACTER_COUNT if has_characters else _NATURAL_WORD_COUNT
        max_length = max(natural_length, 2 * shortest_yield.length)
    distributions = _build_rule_distributions(grammar, budget)
    if distributions[start].cumulative_weights[-1] == 0:
        raise SkeletaError(
            f"cannot sample a sentence of `{start}`: their total probability underflows to 0"
        )
    random, rejection_count = Random(seed), 0
    while True:
        max_length = min(max_length, MAX_SENTENCE_LENGTH.maximum)
        max_excess_length = max_length - shortest_yield.length
        words = _sample_sentence(distributions, start, max_excess_length, random, budget)
        rejection_count = rejection_count + 1 if words is None else 0
        if words is not None:
            yield words
        elif is_default_length and rejection_count % _MAX_CONSECUTIVE_REJECTIONS == 0:
            max_length *= 2


def _build_normalized_grammar(grammar: Grammar, start: str) -> Grammar:
    """Return the useful rules of positive weight, each with its fraction of its nonterminal."""
    useful_rules = [grammar.rules[index] for index in find_useful_rules(grammar, [start])]
    if not grammar.is_weighted:
        distinct_rules = dict.fromkeys((rule.lhs, rule.rhs) for rule in useful_rules)
        rule_counts = Counter(lhs for lhs, _ in distinct_rules)
        weights = {lhs: Fraction(1, rule_count) for lhs, rule_count in rule_counts.items()}
        return Grammar(start, tuple(Rule(lhs, rhs, weights[lhs]) for lhs, rhs in distinct_rules))
    totals: defaultdict[str, Fraction] = defaultdict(Fraction)
    for lhs, _, weight in grammar.rules:
        totals[lhs] += weight or 0
    rules = (Rule(lhs, rhs, weight / totals[lhs]) for lhs, rhs, weight in useful_rules if weight)
    return Grammar(start, tuple(rules))


def _build_rule_distributions(grammar: Grammar, budget: Budget) -> Mapping[str, _RuleDistribution]:
    """Renormalize the rules by the partition function, so every sample is finite (Chi 1999)."""
    partition_function = compute_partition_function(grammar, budget)
    shortest_yields = compute_shortest_yields(grammar)
    non_empty_yields = compute_shortest_yields(remove_epsilon_rules(grammar))
    distributions = defaultdict[str, _RuleDistribution](lambda: _RuleDistribution([], []))
    for lhs, rhs, weight in grammar.rules:
        budget.raise_if_expired()
        names = [symbol for symbol in rhs if isinstance(symbol, str)]
        if not all(name in shortest_yields for name in names):
            continue
        min_length = len(rhs) - len(names) + sum(shortest_yields[name].length for name in names)
        reversed_rhs = [
            symbol
            for symbol in reversed(rhs)
            if isinstance(symbol, Terminal) or symbol in non_empty_yields
        ]
        rule_weight = prod((partition_function[name] for name in names), start=float(weight or 0))
        rules, cumulative_weights = distributions[lhs]
        rules.append(_SampledRule(reversed_rhs, min_length - shortest_yields[lhs].length))
        previous_total = cumulative_weights[-1] if cumulative_weights else 0.0
        cumulative_weights.append(previous_total + rule_weight)
    return distributions


def _sample_sentence(
    distributions: Mapping[str, _RuleDistribution],
    start: str,
    max_excess_length: int,
    random: Random,
    budget: Budget,
) -> WordSequence | None:
    """Return a sample, or None once it must exceed the shortest yield by `max_excess_length`."""
    words = []
    excess_length = expansion_count = 0
    stack: list[Symbol] = [start]
    while stack:
        symbol = stack.pop()
        if isinstance(symbol, Terminal):
            word = symbol.word
            words.append(sample_character(word, random) if type(word) is CharacterSet else word)
            continue
        if not expansion_count % _EXPANSIONS_PER_POLL:
            budget.raise_if_expired()
        expansion_count += 1
        rules, cumulative_weights = distributions[symbol]
        # Hot path: this is `random.choices` without its validation, which takes most of its time.
        threshold = random.random() * cumulative_weights[-1]
        reversed_rhs, rule_excess = rules[bisect(cumulative_weights, threshold, 0, len(rules) - 1)]
        stack += reversed_rhs
        excess_length += rule_excess
        if excess_length > max_excess_length:
            return None
    return tuple(words)
