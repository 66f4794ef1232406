import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from inline_snapshot import snapshot

from skeleta.parsing import parse
from skeleta.parsing.report import analyze_sentence
from tests.syntax.support import embed_grammars, read_embedded
from tests.unification.support import AGREEMENT, SHORT_SENTENCES, generate_grammar, read_features


def explain_failure(text, sentence):
    return analyze_sentence(read_features(text).grammar, sentence.split()).failure


def test_clash_names_both_words_and_the_rule():
    failure = explain_failure(AGREEMENT, "these owl hoot")
    assert failure.message == (
        "`these` is `NUM=pl` (line 7) and `owl` is `NUM=sg` (line 9); line 3 needs them equal"
    )
    assert [tuple(link) for link in failure.related_rules] == snapshot(
        [
            (6, "`these` is `NUM=pl`"),
            (8, "`owl` is `NUM=sg`"),
            (1, "`NP[NUM=?n] -> Det[NUM=?n] N[NUM=?n]` needs them equal"),
        ]
    )
    assert (failure.error_range, failure.position) == (range(2), 1)
    assert failure.expected == ("owls", "voles")
    assert (failure.closest.words, failure.closest.proved) == (("these", "owls", "hoot"), True)


def test_clash_messages_cover_each_source_of_a_value():
    cases = [
        (AGREEMENT, "the owl hoot"),
        (AGREEMENT, "owls hunt"),
        ("S -> A[G=?g] B[G=?g]\nA[G=[P=1, N=sg]] -> 'a'\nB[G=[P=3]] -> 'b'", "a b"),
        ("S -> A[F=?x] B[G=?x]\nA[F=p] -> 'a' 'a'\nB[G=[H=q]] ->", "a a"),
        ("S -> A/?x\nA -> 'a'", "a"),
        ("S -> A\nA/B -> 'a'", "a"),
        ("S -> A/C\nA/B -> 'a'", "a"),
        ("S[+FIN] -> 'a'\nS[-FIN] -> 'b'", "b"),
    ]
    assert [explain_failure(*case).message for case in cases] == snapshot(
        [
            "`owl` is `NUM=sg` (line 9) and `hoot` is `NUM=pl` (line 12); line 2 needs them equal",
            "`hunt` is `+TRANS` (line 14); line 5 needs `-TRANS`",
            "`a` is `G=[P=1]` (line 2) and `b` is `G=[P=3]` (line 3); line 1 needs them equal",
            "`a a` is `F=p` (line 2) and the empty `B` is `G=[H=q]` (line 3); line 1 needs them equal",
            "`a` has no gap (line 2); line 1 needs a gap",
            "`a` is `/B` (line 2); line 1 needs no gap",
            "`a` is `/B` (line 2); line 1 needs `/C`",
            "`b` is `-FIN` (line 2); the start category `S[+FIN]` needs `+FIN`",
        ]
    )


def test_each_further_clash_is_a_note():
    failure = explain_failure(AGREEMENT, "this owls hunts these vole")
    assert failure.notes == snapshot(
        ("`these` is `NUM=pl` (line 7) and `vole` is `NUM=sg` (line 9); line 3 needs them equal",)
    )
    assert failure.closest.words == snapshot(("this", "owl", "hunts", "these", "voles"))


def test_backbone_failure_lists_only_words_that_agree():
    failure = explain_failure(AGREEMENT, "these hoot")
    assert (failure.message, *failure.notes) == snapshot(
        ('"hoot" cannot come after "these"', 'What can come after "these": "owls" or "voles"')
    )


def test_embedded_grammar_cites_lines_of_the_file():
    file_text = embed_grammars(other=("nltk", "S -> 'a'"), sample=("features", AGREEMENT))
    document = read_embedded(file_text).get_document("sample")
    line_number = file_text[: file_text.index("Det[NUM=pl]")].count("\n") + 1
    failure = analyze_sentence(document.grammar, ["these", "owl", "hoot"]).failure
    assert failure.message.startswith(f"`these` is `NUM=pl` (line {line_number}) and")


@pytest.mark.slow
@settings(max_examples=settings().max_examples // 10 + 1)
@given(st.integers(0, 10**9))
def test_closest_sentence_parses(seed):
    grammar = read_features(generate_grammar(seed)).grammar
    for words in SHORT_SENTENCES[::3]:
        if (failure := analyze_sentence(grammar, words).failure) and failure.closest:
            assert parse(grammar, failure.closest.words).accepted
