import math
import re

import pytest

from skeleta.errors import SkeletaError
from skeleta.parsing import ANY_WORD, TaggedToken, parse, read_tagged
from tests.parsing.helpers import list_probabilities, read_grammar

GRAMMAR_WITHOUT_LEXICON = read_grammar(
    "S -> NP VP [0.8] | VP [0.2] | 'please' VP [0]",
    "NP -> N [0.6] | N N [0.4]",
    "VP -> V [0.5] | V NP [0.5]",
)
SPEECH_GRAMMAR = read_grammar("S -> 'wreck' 'a' | 'wreck' 'the' | 'check' 'the'")


def parse_tagged(sentence):
    return parse(GRAMMAR_WITHOUT_LEXICON, read_tagged(sentence))


def test_read_tagged_accepts_every_token_form():
    assert read_tagged("a time/N 1/2/CD|X ;/: b/N:0.8|V:2e-1 c:0.7|d:0.3 3:4") == [
        TaggedToken("a"),
        TaggedToken("time", (("N", 1),)),
        TaggedToken("1/2", (("CD", 1), ("X", 1))),
        TaggedToken(";", ((":", 1),)),
        TaggedToken("b", (("N", 0.8), ("V", 0.2))),
        TaggedToken("c", (("c", 0.7), ("d", 0.3))),
        TaggedToken("3:4"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a/N|", "`a/N|` has an empty tag: write tags as in `time/N|V`"),
        ("a/N:-1", "the weight of `N` in `a/N:-1` must be a number, 0 or more"),
        ("a/N:1e999", "the weight of `N` in `a/N:1e999` must be a number, 0 or more"),
    ],
)
def test_read_tagged_rejects_invalid_tag(text, message):
    with pytest.raises(SkeletaError, match=f"^{re.escape(message)}$"):
        read_tagged(text)


def test_tags_replace_lexical_rules():
    [(tree, _)] = parse_tagged("time/N flies/V").trees()
    assert str(tree) == "(S (NP (N time)) (VP (V flies)))"
    assert parse_tagged("time/N|V flies/N|V").count == parse_tagged("time/* flies/*").count == 2


def test_tag_weights_multiply_tree_probability():
    forest = parse_tagged("time/N:0.1|V:0.9 flies/N:0.5|V:0.5")
    expected = [0.2 * 0.5 * 0.6 * 0.45, 0.8 * 0.6 * 0.5 * 0.05]
    assert list_probabilities(forest) == pytest.approx(expected)
    assert math.exp(forest.log_probability) == pytest.approx(sum(expected))


def test_expected_lists_preterminals_after_tagged_tokens():
    forest = parse_tagged("time/V flies/V")
    assert (forest.position, forest.expected) == (1, ["N"])


def test_alternative_words_are_ranked_by_weight():
    forest = parse(SPEECH_GRAMMAR, read_tagged("wreck:0.4|check:0.6 a:0.2|the:0.8"))
    sentences = [" ".join(tree.words()) for tree, _ in forest.trees()]
    assert sentences == ["check the", "wreck the", "wreck a"]


def test_any_word_matches_every_terminal():
    forest = parse(SPEECH_GRAMMAR, ["wreck", ANY_WORD])
    assert {tree.children[1] for tree, _ in forest.trees()} == {"a", "the"}
