"""The parser's state after a prefix of a sentence: the expected words and the incomplete items."""

import weakref
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar, Terminal, cache_per_grammar
from skeleta.grammar.dispatch import is_feature_grammar
from skeleta.parsing.engine.earley.chart import NIL, POSITION, release_chart
from skeleta.parsing.engine.earley.recognizer import Recognizer
from skeleta.parsing.engine.numeric.arrays import CsrMultimap, build_multimap, gather_values
from skeleta.parsing.engine.tables.binarization import NO_RULE
from skeleta.parsing.engine.tables.build import compute_parser_tables
from skeleta.parsing.parse_input import ParseInput
from skeleta.parsing.tagged_input import SentenceToken, compute_preterminals, get_tagged_nonterminal
lazy from skeleta.parsing.features.forest import find_next_feature_words


class DottedRule(NamedTuple):
    """An Earley item: the first `dot` symbols of the rule cover the prefix from `origin` on."""

    rule_index: int
    dot: int
    origin: int


def next_words(
    grammar: Grammar,
    prefix: Sequence[SentenceToken],
    start: str | None = None,
    budget: Budget = UNLIMITED,
) -> list[str]:
    """Return the words that follow `prefix` in some sentence, sorted.

    Args:
        grammar: The grammar. Its unproductive rules contribute no words.
        prefix: The first tokens of a sentence.
        start: The start symbol. The default is that of `grammar`.
        budget: The time limit.

    Raises:
        OutOfBudgetError: `budget` expired.
        LimitError: The prefix or its chart exceeds a limit.

    Example:
        >>> from skeleta.syntax import read
        >>> next_words(read("S -> 'a' S | 'b'").grammar, ["a"])
        ['a', 'b']
    """
    if is_feature_grammar(grammar):
        return find_next_feature_words(grammar, prefix, start or grammar.start, budget)
    return PrefixState(ParseInput(grammar, prefix, budget), start or grammar.start).expected_words


class PrefixState:
    """The Earley set after all tokens of `parse_input`, computed without lookahead at the end."""

    def __init__(self, parse_input: ParseInput, start_symbol: str) -> None:
        self._input = parse_input
        self._sentence = parse_input.encode_tokens(parse_input.get_root_labels(start_symbol))
        self._chart = chart = Recognizer(
            parse_input.parser_tables, self._sentence, parse_input.budget, is_prefix=True
        ).fill_chart()
        weakref.finalize(self, release_chart, chart)
        end = len(parse_input.tokens)
        self._predictions = range(0)
        if chart.counters[POSITION] == end:
            self._predictions = range(chart.first_prediction[end], chart.first_prediction[end + 1])

    @property
    def is_sentence(self) -> bool:
        """Whether the start symbol derives exactly the tokens."""
        return self._input.find_root_node(self._sentence, self._chart) is not None

    @cached_property
    def expected_words(self) -> list[str]:
        """The words that can come next, sorted. After tagged tokens, also the preterminals."""
        parse_input = self._input
        corner_terminals = _index_left_corner_terminals(parse_input.grammar, parse_input.budget)
        labels = set(gather_values(self._chart.predictions.symbol, self._predictions))
        labels.update(*map(corner_terminals.get_values, labels))
        symbols = (parse_input.binarized.symbols[label] for label in labels)
        words = {symbol.word for symbol in symbols if isinstance(symbol, Terminal)}
        if parse_input.is_tagged:
            tags = {get_tagged_nonterminal(word) for word in words}
            words = {word for word in words if get_tagged_nonterminal(word) is None}
            preterminals = compute_preterminals(parse_input.source_grammar)
            words.update(name for name in preterminals if name in tags)
        return sorted(words)

    def list_dotted_rules(self) -> list[DottedRule]:
        """Return the incomplete items that cover at least one token, the latest origin first."""
        rules, origins_by_binary_rule = self._input.grammar.rules, self._collect_item_origins()
        dotted_rules = set[DottedRule]()
        suffixes_by_binary_rule: dict[int, list[tuple[int, int]]] = {}
        # In descending order, the later binary rules of a rule are computed first and reused.
        for binary_rule, origins in sorted(origins_by_binary_rule.items(), reverse=True):
            self._input.budget.raise_if_expired()
            suffixes = list(self._iter_rule_suffixes(binary_rule, suffixes_by_binary_rule))
            suffixes_by_binary_rule[binary_rule] = suffixes
            for (rule_index, suffix_length), origin in product(suffixes, origins):
                dot = len(rules[rule_index].rhs) - suffix_length
                dotted_rules.add(DottedRule(rule_index, dot, origin))
        return sorted(dotted_rules, key=lambda item: (-item.origin, item.rule_index, item.dot))

    def _collect_item_origins(self) -> dict[int, set[int]]:
        """Return the origins of the active items at the end of the prefix, by binary rule."""
        items, groups = self._chart.items, self._chart.groups
        origins = defaultdict[int, set[int]](set)
        for prediction in self._predictions:
            group = self._chart.predictions.first_group[prediction]
            while group != NIL:
                self._input.budget.raise_if_expired()
                first_item, end_item = groups.first_item[group], groups.end_item[group]
                for binary_rule in items.binary_rule[first_item:end_item]:
                    origins[binary_rule].add(groups.origin[group])
                group = groups.next_group[group]
        return origins

    def _iter_rule_suffixes(
        self, first_binary_rule: int, cache: Mapping[int, Sequence[tuple[int, int]]]
    ) -> Iterator[tuple[int, int]]:
        """Yield each rule through `first_binary_rule`, with its number of symbols from there on."""
        rules, continuations = self._input.tables.binary_rules, self._input.tables.continuations
        stack = [(first_binary_rule, 0)]
        while stack:
            binary_rule, depth = stack.pop()
            if binary_rule in cache:
                for rule_index, suffix_length in cache[binary_rule]:
                    yield rule_index, depth + suffix_length
            elif (rule_index := rules.rule_index[binary_rule]) == NO_RULE:
                next_rules = continuations.get_values(rules.lhs[binary_rule])
                stack += [(next_rule, depth + 1) for next_rule in next_rules]
            else:
                yield rule_index, depth + 1


@cache_per_grammar
def _index_left_corner_terminals(grammar: Grammar, budget: Budget) -> CsrMultimap:
    """Map each nonterminal's label to the terminals that follow a nullable prefix in its rules."""
    tables = compute_parser_tables(grammar, budget).kernel_tables
    sources, targets = tables.unary_arcs.source, tables.unary_arcs.target
    arcs = [arc for arc, source in enumerate(sources) if source < tables.first_nonterminal]
    owners = gather_values(tables.owner, gather_values(targets, arcs))
    return build_multimap(tables.first_prefix, owners, gather_values(sources, arcs))
