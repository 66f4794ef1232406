import pytest
from hypothesis import given

from skeleta.grammar import Terminal
from skeleta.parsing import DottedRule, next_words, parse
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.parsing.helpers import SHORT_SENTENCES, parse_text, read_grammar

pytestmark = pytest.mark.usefixtures("interpreted_kernels")

GRAMMAR_TEXT = "S -> N V | N V N Missing | N 'sleep' 'well'\nN -> 'owls' | 'mice'\nV -> 'hunt'"


def compute_viable_prefixes(grammar, max_length):
    """Return the prefixes of sentences, from the fixed point of the truncated yields."""
    yields = {}
    while True:
        next_yields = {}
        for lhs, rhs, _ in grammar.rules:
            prefixes = {()}
            for symbol in rhs:
                parts = {(symbol.word,)} if isinstance(symbol, Terminal) else yields.get(symbol, ())
                prefixes = {(prefix + part)[:max_length] for prefix in prefixes for part in parts}
            next_yields.setdefault(lhs, set()).update(prefixes)
        if next_yields == yields:
            return {words[:end] for words in yields["S"] for end in range(max_length + 1)}
        yields = next_yields


def test_unproductive_rule_does_not_extend_prefix():
    forest = parse_text(GRAMMAR_TEXT, "owls hunt mice")
    assert (forest.position, forest.expected, forest.may_end) == (2, [], True)


def test_forest_reports_state_at_failure():
    forest = parse_text(GRAMMAR_TEXT, "owls fly")
    assert (forest.position, forest.expected, forest.may_end) == (1, ["hunt", "sleep"], False)
    assert forest.pending() == [DottedRule(0, 1, 0), DottedRule(2, 1, 0)]


def test_next_words_accepts_empty_prefix():
    assert next_words(read_grammar(GRAMMAR_TEXT), []) == ["mice", "owls"]


def test_pending_lists_every_dot_of_long_nullable_rule():
    forest = parse_text(f"S ->{' A' * 3000}\nA -> 'a' |", "a b")
    assert [item.dot for item in forest.pending() if item.rule_index == 0] == list(range(1, 3000))


@given(generate_grammars())
def test_parse_stops_at_longest_viable_prefix(grammar):
    viable_prefixes = compute_viable_prefixes(grammar, 4)
    sentences = count_trees_by_sentence(grammar, 3)

    def list_continuations(prefix):
        return [word for word in "ab" if (*prefix, word) in viable_prefixes]

    for words in SHORT_SENTENCES:
        forest = parse(grammar, words)
        viable_lengths = [end for end in range(len(words) + 1) if words[:end] in viable_prefixes]
        assert forest.position == max(viable_lengths, default=0)
        assert forest.expected == list_continuations(words[: forest.position])
        assert forest.may_end == (words[: forest.position] in sentences)
        assert next_words(grammar, words) == list_continuations(words)
