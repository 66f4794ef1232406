"""A grammar, a sequence of tokens and a budget, encoded for the parser."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from copy import copy
from itertools import count
from operator import itemgetter
from typing import Self, cast

from skeleta import limits
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Terminal
from skeleta.grammar.lexeme import Lexeme, get_terminal_words
from skeleta.parsing.engine.earley.chart import CELL_COUNT, POSITION, Chart
from skeleta.parsing.engine.earley.lookahead import EncodedSentence, encode_sentence
from skeleta.parsing.engine.tables.build import compute_parser_tables
from skeleta.parsing.engine.tables.epsilon_forest import NO_NODE
from skeleta.parsing.tagged_input import (
    ANY_WORD,
    SentenceToken,
    add_tag_rules,
    get_tags,
    get_word,
    iter_expanded_tags,
    make_tag_terminal,
)


class ParseInput:
    """The arguments of one parse, with the parser's tables for them.

    Attributes:
        source_grammar: The caller's grammar.
        grammar: The grammar of the tables: `source_grammar`, with tag rules if a token has tags.
    """

    def __init__(self, grammar: Grammar, tokens: Sequence[SentenceToken], budget: Budget) -> None:
        limits.MAX_SENTENCE_LENGTH.check_size(len(tokens))
        self.tokens = tuple(tokens)
        self.budget = budget
        self._token_types, self._distinct_tokens = _number_tokens(self.tokens)
        self.is_tagged = any(map(get_tags, self._distinct_tokens))
        self.source_grammar = grammar
        self.grammar = add_tag_rules(grammar) if self.is_tagged else grammar
        self.parser_tables = compute_parser_tables(self.grammar, budget)
        self.binarized = self.parser_tables.binarized
        self.tables = self.parser_tables.kernel_tables

    def slice_tokens(self, start: int, end: int) -> Self:
        """Return a copy that has only the tokens from `start` to `end`, and the same tables."""
        sliced_input = copy(self)
        sliced_input.tokens = self.tokens[start:end]
        sliced_input._token_types, sliced_input._distinct_tokens = _number_tokens(
            sliced_input.tokens
        )
        return sliced_input

    def list_words(self) -> tuple[str, ...]:
        """Return the words of the tokens, without their tags."""
        if all(isinstance(token, str) for token in self._distinct_tokens):
            return cast(tuple[str, ...], self.tokens)
        return tuple(map(get_word, self.tokens))

    def get_token(self, token_type: int) -> SentenceToken:
        """Return the first token of `token_type`."""
        return self._distinct_tokens[token_type - 1]

    def get_root_labels(self, start_symbol: str) -> range:
        """Return a range with the label of `start_symbol`, which is empty if it is unproductive."""
        label = self.binarized.label_by_symbol.get(start_symbol)
        return range(0) if label is None else range(label, label + 1)

    def encode_tokens(self, root_labels: range) -> EncodedSentence:
        """Encode the tokens for parsing as any of `root_labels`."""
        terminal_weights = map(self._compute_terminal_weights, self._distinct_tokens)
        return encode_sentence(self.tables, root_labels, self._token_types, terminal_weights)

    def find_root_node(self, sentence: EncodedSentence, chart: Chart) -> int | None:
        """Return the node of the single root label of `sentence` over all tokens, if it exists."""
        has_root_label = sentence.first_root < sentence.end_root
        if not has_root_label or chart.counters[POSITION] < len(self.tokens):
            return None
        if not self.tokens:
            node = self.parser_tables.epsilon_forest.node_by_label[sentence.first_root]
            return None if node == NO_NODE else node
        last_cell = chart.counters[CELL_COUNT] - 1
        nodes = chart.get_cell_nodes(last_cell)
        labels = chart.nodes.label[nodes.start : nodes.stop]
        if chart.cells.start[last_cell] == 0 and sentence.first_root in labels:
            return nodes[labels.index(sentence.first_root)]
        return None

    def _compute_terminal_weights(self, token: SentenceToken) -> dict[int, float]:
        """Return the weight of each terminal that `token` matches, by label."""
        label_by_symbol = self.binarized.label_by_symbol
        if token == ANY_WORD:
            return {label_by_symbol[terminal]: 1.0 for terminal in self.source_grammar.terminals}
        if not get_tags(token):
            terminals = map(Terminal, get_terminal_words(get_word(token)))
            return {label_by_symbol[item]: 1.0 for item in terminals if item in label_by_symbol}
        weights: dict[int, float] = {}
        for tag, weight in iter_expanded_tags(self.source_grammar, token):
            label = label_by_symbol.get(make_tag_terminal(tag), label_by_symbol.get(Terminal(tag)))
            if label is not None:
                weights[label] = weights.get(label, 0.0) + weight
        return weights


def _number_tokens(tokens: Sequence[SentenceToken]) -> tuple[Sequence[int], list[SentenceToken]]:
    """Return the type of each token, numbered from 1, and the first token of each type."""
    token_types, distinct_tokens = _number_values(tokens)
    if any(isinstance(token, Lexeme) for token in distinct_tokens):
        # A contextual lexer can give one text different terminals.
        keys = [(token, get_terminal_words(get_word(token))) for token in tokens]
        token_types, distinct_keys = _number_values(keys)
        distinct_tokens = [token for token, _ in distinct_keys]
    return token_types, distinct_tokens


def _number_values[T: Hashable](values: Sequence[T]) -> tuple[Sequence[int], list[T]]:
    number_by_value = defaultdict[T, int](count(1).__next__)
    # Hot path on long inputs: `itemgetter` is faster than a loop, but gives no tuple for one key.
    if len(values) > 1:
        return itemgetter(*values)(number_by_value), list(number_by_value)
    return [1] * len(values), list(values)
