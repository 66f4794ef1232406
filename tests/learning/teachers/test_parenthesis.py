from functools import partial

import pytest

from skeleta.automata import difference
from skeleta.errors import SkeletaError
from skeleta.grammar import Terminal
from skeleta.learning import ParenthesisTeacher, learn, learn_table
from tests.automata.families import build_grammar

TARGET_GRAMMAR = build_grammar("S -> [ S T ] | [ a ]", "T -> [ b ] | [ a T ] | [ ]")


def is_target_sentence(tokens):
    """Recognize the target language by recursive descent. Each parser returns its end index."""
    failure = len(tokens) + 1

    def has_tokens(index, expected):
        return tokens[index : index + len(expected)] == list(expected)

    def parse_s(index):
        if has_tokens(index, "[a]"):
            return index + 3
        if has_tokens(index, "["):
            return parse_closing_bracket(parse_t(parse_s(index + 1)))
        return failure

    def parse_t(index):
        if has_tokens(index, "[a"):
            return parse_closing_bracket(parse_t(index + 2))
        for expected in ("[]", "[b]"):
            if has_tokens(index, expected):
                return index + len(expected)
        return failure

    def parse_closing_bracket(index):
        return index + 1 if has_tokens(index, "]") else failure

    return parse_s(0) == len(tokens)


def find_misclassified_sentence(conjecture):
    """Two parenthesis grammars have the same sentences iff they have the same skeletons."""
    result = difference(conjecture, TARGET_GRAMMAR)
    return None if result is None else result.skeleton.words()


@pytest.mark.parametrize(
    "run_learner",
    [learn, partial(learn_table, alphabet=[Terminal("a"), Terminal("b")], ranks=[0, 1, 2])],
    ids=["sparse", "table"],
)
def test_parenthesis_grammar_is_learned_from_sentences_as_in_corollary_4(run_learner):
    teacher = ParenthesisTeacher(is_target_sentence, find_misclassified_sentence)
    result = run_learner(teacher)
    assert result.states == 2
    assert difference(teacher.grammar(result.automaton), TARGET_GRAMMAR) is None


@pytest.mark.parametrize("sentence", ["", "a", "[ a", "[ a ] ]", "[ a ] [ a ]"])
def test_parenthesis_teacher_rejects_an_unbracketed_counterexample(sentence):
    with pytest.raises(SkeletaError, match="is not enclosed in one pair of brackets"):
        learn(ParenthesisTeacher(is_target_sentence, lambda _: sentence.split()))
