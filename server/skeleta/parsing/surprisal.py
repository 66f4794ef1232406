"""Prefix probabilities (Jelinek and Lafferty 1991; Stolcke 1995), and surprisal (Hale 2001).

The probability of a prefix is the total probability of the sentences that start with it. It equals
the inside probability of the prefix under a *prefix grammar*, so the ordinary parser computes it.
That grammar adds a nonterminal A′ for each A, which derives the non-empty prefixes of A's yields.
The rule `A -> X Y Z` gives `A′ -> X′`, `A′ -> X Y′` and `A′ -> X Y Z′`, each weighted by the total
probability of the omitted symbols. Left recursion becomes a unit cycle, which the parser sums in
closed form: this is Stolcke's left-corner matrix R_L.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Rhs, Rule, cache_per_grammar
from skeleta.grammar.probability.partition_function import compute_partition_function
from skeleta.grammar.transform.trim import trim_grammar
from skeleta.limits import MAX_OUTPUT_SYMBOLS
from skeleta.parsing.engine.earley.chart import CELL_COUNT, release_chart
from skeleta.parsing.engine.earley.recognizer import Recognizer
from skeleta.parsing.engine.evaluation.inside import compute_inside_weights
from skeleta.parsing.engine.numeric.arrays import make_int_array
from skeleta.parsing.engine.tables.weights import compute_probability_weights
from skeleta.parsing.parse_input import ParseInput


class PrefixProbabilities(NamedTuple):
    """The probabilities of the prefixes of a sentence, as natural logarithms.

    Attributes:
        log_probabilities: For each word, that of the prefix which ends with it. It is `-math.inf`
            if no sentence has that prefix.
        log_total: That of the empty prefix. It is 0 if the grammar is consistent.
    """

    log_probabilities: tuple[float, ...]
    log_total: float

    @property
    def surprisals(self) -> list[float | None]:
        """-log₂ P(word | preceding words) for each word. None after an impossible word."""
        return [
            _compute_surprisal(previous, current)
            for previous, current in pairwise([self.log_total, *self.log_probabilities])
        ]

    def compute_end_surprisal(self, sentence_log_probability: float | None) -> float | None:
        """Return the surprisal, in bits, of the end of the sentence after its last word."""
        if sentence_log_probability is None:
            sentence_log_probability = -math.inf
        last = self.log_probabilities[-1] if self.log_probabilities else self.log_total
        return _compute_surprisal(last, sentence_log_probability)


def _compute_surprisal(previous_log: float, current_log: float) -> float | None:
    if previous_log == -math.inf:
        return None
    return max(0.0, (previous_log - current_log) / math.log(2))


class PrefixGrammar(NamedTuple):
    """A prefix grammar, and the log probability of the empty prefix, which it does not derive."""

    grammar: Grammar
    log_total: float


def compute_prefix_probabilities(
    grammar: Grammar, words: Sequence[str], start: str | None = None, budget: Budget = UNLIMITED
) -> PrefixProbabilities:
    """Return the probability of each prefix of `words`, which need not be a sentence.

    Raises:
        SkeletaError: A rule has no weight, or the total weight of the sentences is infinite.
        OutOfBudgetError: `budget` expired.
        LimitError: The prefix grammar or the chart exceeds a limit.
    """
    grammar.require_context_free("surprisal")
    if not grammar.is_weighted:
        raise SkeletaError("surprisal needs a probability on every rule: see `skeleta train`")
    prefix_grammar, log_total = build_prefix_grammar(grammar, start or grammar.start, budget)
    parse_input = ParseInput(prefix_grammar, words, budget)
    root_labels = parse_input.get_root_labels(prefix_grammar.start)
    sentence = parse_input.encode_tokens(root_labels)
    # The root must be completed at every position, and Leo items would skip nodes below it.
    chart = Recognizer(
        parse_input.parser_tables,
        sentence,
        budget,
        leo_origin_limit=make_int_array(len(words) + 1),
        use_follow_sets=False,
    ).fill_chart()
    weights = compute_probability_weights(prefix_grammar, budget)
    inside = compute_inside_weights(parse_input.tables, sentence, chart, weights, budget)
    log_probabilities = [-math.inf] * len(words)
    for cell in range(chart.counters[CELL_COUNT]):
        if chart.cells.start[cell] == 0:
            for node in chart.get_cell_nodes(cell):
                if chart.nodes.label[node] in root_labels:
                    log_probabilities[chart.cells.end[cell] - 1] = inside.get_log(node)
    release_chart(chart)
    return PrefixProbabilities(tuple(log_probabilities), log_total)


@cache_per_grammar
def build_prefix_grammar(grammar: Grammar, start: str, budget: Budget) -> PrefixGrammar:
    """Return a grammar under which the weight of a sentence is its prefix probability."""
    positive_rules = tuple(rule for rule in grammar.rules if rule.weight)
    grammar = trim_grammar(Grammar(start, positive_rules))
    MAX_OUTPUT_SYMBOLS.check_size(sum(math.comb(len(rule.rhs) + 1, 2) for rule in grammar.rules))
    total_weights = compute_partition_function(grammar, budget)
    if math.inf in total_weights.values():
        raise SkeletaError(
            f"the weights of the sentences of `{start}` have an infinite sum, so they give no "
            "prefix probabilities: normalize the weights"
        )
    exact_totals = {name: Fraction(total) for name, total in total_weights.items()}
    prefix_weights = defaultdict[tuple[str, Rhs], Fraction](Fraction)
    for lhs, rhs, weight in grammar.rules:
        budget.raise_if_expired()
        assert weight is not None
        for index, symbol in reversed(list(enumerate(rhs))):
            last_symbol = _make_prefix_name(symbol) if isinstance(symbol, str) else symbol
            prefix_weights[_make_prefix_name(lhs), (*rhs[:index], last_symbol)] += weight
            if isinstance(symbol, str) and total_weights[symbol] != 1:
                weight *= exact_totals[symbol]
    prefix_rules = (Rule(lhs, rhs, weight) for (lhs, rhs), weight in prefix_weights.items())
    prefix_grammar = Grammar(_make_prefix_name(start), (*prefix_rules, *grammar.rules))
    total_weight = total_weights.get(start)
    return PrefixGrammar(prefix_grammar, math.log(total_weight) if total_weight else -math.inf)


def _make_prefix_name(name: str) -> str:
    """No name in a grammar file ends in a line feed."""
    return f"{name}\n"
