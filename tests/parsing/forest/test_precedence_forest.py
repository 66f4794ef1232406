"""Long sentences of a grammar with precedence declarations."""

from collections import deque

import pytest

import skeleta
from skeleta import limits
from skeleta.parsing import parse
from skeleta.parsing.engine.earley import chart
from skeleta.parsing.forest import precedence_forest

GRAMMAR = skeleta.load(
    "%token N\n%nonassoc '<'\n%left '+'\n%left '*'\n%%\ne: e '<' e | e '+' e | e '*' e | N;",
    notation="bison",
).grammar


def test_long_operator_chain_needs_no_ambiguous_chart(monkeypatch):
    monkeypatch.setattr(
        limits, "MAX_CHART_MEGABYTES", limits.MAX_CHART_MEGABYTES._replace(maximum=5)
    )
    monkeypatch.setattr(chart, "_chart_pool", deque())
    words = ("N * N + " * 300 + "N").split()
    [(tree, _)] = parse(GRAMMAR, words).trees()
    assert [child if isinstance(child, str) else child.words() for child in tree.children] == [
        words[:-2],
        "+",
        ["N"],
    ]


@pytest.mark.parametrize("sentence", ["N + N * N", "N < N < N", "N + + N", "N + z", "N +"])
def test_long_and_short_sentences_have_the_same_report(sentence, monkeypatch):
    expected = skeleta.parse(GRAMMAR, sentence)
    monkeypatch.setattr(precedence_forest, "_MAX_SHORT_SENTENCE_LENGTH", 0)
    assert skeleta.parse(GRAMMAR, sentence) == expected
