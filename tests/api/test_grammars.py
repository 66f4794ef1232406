import nltk
import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.learning import GrammarTeacher

REDUCIBLE_GRAMMAR = "S -> A 'x' | B 'y'\nA -> 'a'\nB -> 'a'\n"


def test_check_diagnostic_prints_as_one_line():
    [diagnostic] = skeleta.check("S -> 'a' | Typo")
    assert str(diagnostic) == snapshot(
        "1:12: error[undefined-symbol]: Undefined nonterminal `Typo`"
    )


def test_check_warns_of_undecided_analyses():
    with pytest.warns(match="^not decided: "):
        assert skeleta.check("S -> S S | 'a'", budget=0) == []


def test_learn_accepts_grammar_or_teacher():
    teacher = GrammarTeacher(skeleta.load(REDUCIBLE_GRAMMAR).grammar)
    for source in (REDUCIBLE_GRAMMAR, teacher):
        result = skeleta.learn(source)
        assert result.run.finished
        assert skeleta.compare(result.grammar, REDUCIBLE_GRAMMAR).structure == "same"


def test_convert_cnf_gives_chomsky_normal_form():
    assert nltk.CFG.fromstring(
        skeleta.convert("S → 'a' S 'b' | 'c'", cnf=True)
    ).is_chomsky_normal_form()


def test_convert_warns_of_scaled_weights():
    text = "S -> 'a' [2] | 'b' [3]\n"
    with pytest.warns(match="scaled the weights of `S`"):
        pcfg = nltk.PCFG.fromstring(skeleta.convert(text))
    assert [production.prob() for production in pcfg.productions()] == [0.4, 0.6]
    with pytest.warns(match="NLTK will re"):
        assert skeleta.convert(text, keep_weights=True) == text


def test_to_nltk_equals_nltk_reader():
    expected = nltk.CFG.fromstring(REDUCIBLE_GRAMMAR).productions()
    assert skeleta.to_nltk(REDUCIBLE_GRAMMAR).productions() == expected


def test_to_nltk_rejects_syntax_error():
    with pytest.raises(skeleta.GrammarSyntaxError, match=r"^line 2, "):
        skeleta.to_nltk(skeleta.load("S -> 'a'\nfoo bar baz\n"))
