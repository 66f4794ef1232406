import pytest
from inline_snapshot import snapshot
from nltk.grammar import FeatureGrammar

import skeleta
from skeleta.errors import SkeletaError
from tests.unification.support import AGREEMENT, SEMANTICS


@pytest.mark.parametrize("load", [str, FeatureGrammar.fromstring], ids=["text", "nltk"])
def test_parse_applies_features(load):
    assert skeleta.parse(load(AGREEMENT), "these owl hoots").count == 0
    [parse] = skeleta.parse(load(AGREEMENT), "owls hoot").parses
    assert str(parse.tree) == snapshot(
        "(S (NP[NUM=pl] (N[NUM=pl] owls)) (VP[NUM=pl] (V[NUM=pl, -TRANS] hoot)))"
    )
    assert skeleta.check(load(AGREEMENT)) == []


def test_nltk_grammar_round_trips():
    grammar = FeatureGrammar.fromstring(SEMANTICS)
    converted = skeleta.to_nltk(grammar)
    assert (converted.start(), converted.productions()) == (grammar.start(), grammar.productions())


def test_choices_describe_structure_and_features():
    text = "S -> S S | N\nN[F=p] -> 'a' | 'b'\nN[F=q] -> 'b'"
    assert skeleta.parse(text, "a a b", explain=True).choices == snapshot(
        ['"b" goes with "a a", or with "a"', '"b" is `N[F=p]`, or `N[F=q]`']
    )


@pytest.mark.parametrize(
    "call",
    [
        skeleta.minimize,
        skeleta.learn,
        skeleta.convert,
        lambda grammar: skeleta.convert(grammar, cnf=True),
        lambda grammar: skeleta.compare("S -> 'a'", grammar),
        lambda grammar: skeleta.train(grammar, sentences=["owls hoot"]),
        lambda grammar: skeleta.parse(grammar, "owls/N hoot", tagged=True),
    ],
)
def test_context_free_analysis_is_refused(call):
    with pytest.raises(SkeletaError, match=r"^[\w ]+ is not offered for feature grammars$"):
        call(FeatureGrammar.fromstring(AGREEMENT))
