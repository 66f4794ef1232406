"""`parse`, and the queries on its result."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar, Tree
from skeleta.grammar.dispatch import is_feature_grammar
from skeleta.grammar.transform.duplicates import find_duplicate_groups
from skeleta.parsing.engine.earley.chart import POSITION
from skeleta.parsing.engine.evaluation.counting import count_derivations
from skeleta.parsing.engine.evaluation.outside import compute_expected_counts
from skeleta.parsing.forest.ambiguous_nodes import ChoicePoint, find_choice_points
from skeleta.parsing.forest.derivations import LOG_WEIGHT, DerivationBuilder, extract_tree
from skeleta.parsing.forest.hypergraph import Hypergraph
from skeleta.parsing.forest.k_best import KBestEnumerator
from skeleta.parsing.parse_input import ParseInput
from skeleta.parsing.recovery.partial_parses import PartialParse, find_partial_parses
from skeleta.parsing.recovery.viable_prefix import DottedRule, PrefixState
from skeleta.parsing.tagged_input import SentenceToken
lazy from skeleta.parsing.features.forest import FeatureForest
lazy from skeleta.parsing.forest.precedence_forest import apply_declarations, parse_long_sentence


class Parse(NamedTuple):
    """A parse tree, and the natural logarithm of its probability or None without weights."""

    tree: Tree
    log_probability: float | None


def parse(
    grammar: Grammar,
    words: Sequence[SentenceToken],
    start: str | None = None,
    budget: Budget = UNLIMITED,
) -> Forest:
    """Parse `words` with any context-free grammar.

    Args:
        grammar: The grammar. An undefined nonterminal derives nothing. Trees that its precedence
            declarations exclude are omitted.
        words: The tokens: strings, or the result of `read_tagged`.
        start: The start symbol. The default is that of `grammar`.
        budget: The time limit for this call and for all later queries on its result.

    Returns:
        The forest of all parse trees, which is empty if `words` is not a sentence.

    Raises:
        OutOfBudgetError: `budget` expired.
        LimitError: The sentence or its chart exceeds a limit.

    Example:
        >>> from skeleta.syntax import read
        >>> parse(read("S -> S S | 'a'").grammar, ["a", "a", "a"]).count
        2
    """
    start = start or grammar.start
    if is_feature_grammar(grammar):
        return FeatureForest(grammar, words, start, budget)
    parse_input = ParseInput(grammar, words, budget)
    if grammar.declarations and (forest := parse_long_sentence(parse_input, start)):
        return forest
    forest = Forest(parse_input, start)
    if grammar.declarations and forest.accepted:
        return apply_declarations(forest, grammar, words, start, budget)
    return forest


class Forest:
    """All parse trees of a sentence, in packed form. `parse` creates it.

    Each query is computed on demand, and may raise `OutOfBudgetError` or `LimitError`.
    """

    def __init__(self, parse_input: ParseInput, start_symbol: str) -> None:
        self._input = parse_input
        self._start_symbol = start_symbol
        self._graph = Hypergraph(parse_input, start_symbol)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The words of the tokens, without their tags."""
        return self._input.list_words()

    @property
    def accepted(self) -> bool:
        """Whether the sentence has a parse tree."""
        return self._graph.root is not None

    @cached_property
    def count(self) -> int | float:
        """The exact number of distinct trees, or `math.inf`. A duplicate rule adds none."""
        graph = self._graph
        if graph.root is None:
            return 0
        if not graph.may_be_ambiguous:
            return 1
        if graph.has_cycle_near_root(graph.root):
            return math.inf
        tables, estimates = self._input.parser_tables, graph.derivation_counts
        return count_derivations(tables, graph.chart, estimates, graph.root, graph.budget)

    @cached_property
    def log_probability(self) -> float | None:
        """The natural logarithm of the total probability of all trees.

        None if the grammar has no weights, there is no tree, or the sum diverges.
        """
        if self._graph.root is None or not self._input.source_grammar.is_weighted:
            return None
        log_probability = self._graph.inside_probabilities.get_log(self._graph.root)
        return None if log_probability == math.inf else log_probability

    def trees(self) -> Iterator[Parse]:
        """Yield the trees lazily, the most probable first, or without weights the smallest first.

        The iterator is infinite if `count` is.
        """
        if (root := self._graph.root) is None:
            return
        is_weighted = self._input.source_grammar.is_weighted
        for rank in count() if self._graph.may_be_ambiguous else range(1):
            if (derivation := self._k_best.find_kth_best(root, rank)) is None:
                return
            yield Parse(extract_tree(derivation), derivation[LOG_WEIGHT] if is_weighted else None)

    def choices(self, most: int = 10) -> list[ChoicePoint]:
        """Return up to `most` ambiguous constituents, by the share of their second alternative."""
        return find_choice_points(
            self._graph, self._builder, most, use_probabilities=self._has_positive_probability()
        )

    def rule_counts(self) -> dict[int, float]:
        """Return the expected number of uses of each rule in a tree, by rule index.

        Duplicate rules share their count in proportion to their weights. The result is empty
        unless the sentence has a positive, finite probability.

        Raises:
            SkeletaError: The ε-derivations in the trees have an infinite expected size.
        """
        graph = self._graph
        if graph.root is None or not self._has_positive_probability():
            return {}
        binary_rule_counts = compute_expected_counts(
            self._input.parser_tables,
            graph.chart,
            graph.probability_weights,
            graph.inside_probabilities,
            graph.root,
            graph.budget,
        )
        grammar, rule_indices = self._input.source_grammar, graph.tables.binary_rules.rule_index
        source_rules = range(len(grammar.rules))  # Excludes `NO_RULE` and the tag rules.
        counts = {
            rule_indices[binary_rule]: expected_count
            for binary_rule, expected_count in binary_rule_counts.items()
            if rule_indices[binary_rule] in source_rules
        }
        return _distribute_over_duplicates(grammar, counts)

    @property
    def position(self) -> int:
        """The length of the longest viable prefix: the tokens that some sentence starts with."""
        return self._graph.chart.counters[POSITION]

    @property
    def expected(self) -> list[str]:
        """The words that can occur at `position`, sorted."""
        return self._prefix_state.expected_words

    @property
    def may_end(self) -> bool:
        """Whether the tokens before `position` are a sentence."""
        return self._prefix_state.is_sentence

    def pending(self) -> list[DottedRule]:
        """Return the incomplete Earley items at `position`, the latest origin first."""
        return self._prefix_state.list_dotted_rules()

    def pieces(self) -> list[PartialParse]:
        """Return the longest constituents of any nonterminal, greedily from left to right."""
        return find_partial_parses(self._input)

    def _has_positive_probability(self) -> bool:
        return self.log_probability not in (None, -math.inf)

    @cached_property
    def _prefix_state(self) -> PrefixState:
        return PrefixState(self._input.slice_tokens(0, self.position), self._start_symbol)

    @cached_property
    def _builder(self) -> DerivationBuilder:
        return DerivationBuilder(self._graph)

    @cached_property
    def _k_best(self) -> KBestEnumerator:
        return KBestEnumerator(self._graph, self._builder)


def _distribute_over_duplicates(grammar: Grammar, counts: Mapping[int, float]) -> dict[int, float]:
    """Divide the count of each distinct rule among its duplicates, and sort by rule index."""
    duplicate_groups = find_duplicate_groups(grammar)
    distributed_counts = dict(counts)
    for first_index in duplicate_groups.keys() & counts.keys():
        total_weight = grammar.distinct_rule_weights[first_index] or 1
        for rule_index in duplicate_groups[first_index]:
            fraction = (grammar.rules[rule_index].weight or 0) / total_weight
            distributed_counts[rule_index] = counts[first_index] * float(fraction)
    return dict(sorted(distributed_counts.items()))
