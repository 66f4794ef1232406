import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from inline_snapshot import snapshot

import skeleta
from skeleta.ambiguity import decide_ambiguity
from skeleta.budget import Budget
from skeleta.parsing import parse
from tests.unification.support import (
    AGREEMENT,
    COUNTER,
    SHORT_SENTENCES,
    UNBOUNDED,
    generate_grammar,
    read_features,
)


def decide_within_ticks(grammar, tick_count):
    ticks = iter(range(10**9))
    return decide_ambiguity(grammar, Budget(tick_count, clock=lambda: next(ticks)))


@settings(max_examples=settings().max_examples // 4 + 1)
@given(st.integers(0, 10**9))
def test_verdict_agrees_with_feature_parser(seed):
    grammar = read_features(generate_grammar(seed)).grammar
    result = decide_within_ticks(grammar, 5000)
    lengths = [len(words) for words in SHORT_SENTENCES if parse(grammar, words).count > 1]
    if result.verdict == "unambiguous":
        assert not lengths
    if result.witness is not None:
        assert parse(grammar, result.witness).count > 1
    if result.checked_length is not None:
        assert all(length > result.checked_length for length in lengths)


@pytest.mark.parametrize(
    "text",
    [
        AGREEMENT,
        "% start E\nE[+SUM] -> E '+' E[-SUM]\nE[-SUM] -> 'n'",
        "% start S\nS[SEM=?x] -> A[SEM=?x]\nS[SEM=p] -> A\nA[SEM=p] -> 'a'",
    ],
    ids=["agreement", "ambiguous backbone", "two rules for one tree"],
)
def test_features_remove_ambiguity(text):
    assert skeleta.decide_ambiguity(read_features(text)).verdict == "unambiguous"


def test_features_add_ambiguity_to_unambiguous_backbone():
    text = "S -> N 'hoot'\nN[SEM=<bird>] -> 'owls'\nN[SEM=<team>] -> 'owls'"
    result = skeleta.decide_ambiguity(read_features(text))
    assert (result.witness, result.shortest) == (("owls", "hoot"), True)
    assert [(cause.rule_indices, cause.explanation) for cause in result.causes] == snapshot(
        [((1, 2), '"owls" is `N[SEM=<bird>]`, or `N[SEM=<team>]`')]
    )


def test_infinite_instantiation_is_undecided():
    result = decide_within_ticks(read_features(COUNTER).grammar, 5000)
    assert result.verdict == "undecided"
    assert result.checked_length >= 3


def test_unbounded_structures_are_the_reason_for_undecided():
    result = skeleta.decide_ambiguity(read_features(UNBOUNDED))
    assert result.summary == "ambiguity undecided: the feature structures grow without bound"


def test_check_reports_confirmed_witness():
    text = "S[F=?x] -> S[F=?x] 'and' S[F=?x]\nS[F=p] -> 'a'\nS[F=q] -> 'b'"
    assert list(map(str, skeleta.check(read_features(text)))) == snapshot(
        [
            "1:12: warning[ambiguous]: Ambiguous (associativity): `S[F=?x] -> S[F=?x] 'and' S[F=?x]` can group to the left or to the right. Shortest witness: `a and a and a`"
        ]
    )
