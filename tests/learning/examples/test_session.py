from itertools import count

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from skeleta.automata import difference
from skeleta.automata.equivalence.antichain import find_distinguishing_subtree
from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import InconsistentTeacherError, OutOfBudgetError, SkeletaError
from skeleta.learning import (
    GrammarTeacher,
    LearningSession,
    format_answer_log,
    format_bracketing,
    parse_answer_log,
    parse_bracketing,
    read_examples,
)
from skeleta.learning.examples.bracketing import ExampleSet
from tests.automata.families import build_grammar
from tests.learning.examples.support import (
    ASTRONOMER_EXAMPLES,
    ENGLISH_EXAMPLES,
    answer_truthfully,
    build_representative_examples,
    complete_session,
    has_learned,
    load_sample_grammar,
    start_interactive_session,
)
from tests.oracles import generate_grammars

ASTRONOMER = load_sample_grammar("astronomer.pcfg")
ENGLISH = load_sample_grammar("english.cfg")
AGREEMENT = build_grammar("S -> D N | E M", "D -> the | a", "E -> the", "N -> owl", "M -> owls")


def build_small_examples(grammar):
    examples = build_representative_examples(grammar)
    assume(0 < len(examples.skeletons) <= 15)
    return examples


def assert_agrees_with_answers(session):
    is_member = GrammarTeacher(session.build_grammar().grammar).member
    assert {skeleton: is_member(skeleton) for skeleton in session.answers} == session.answers


@given(generate_grammars())
def test_session_is_exact_with_representative_examples(grammar):
    examples = build_small_examples(grammar)
    session = LearningSession(examples)
    questions = complete_session(session, grammar)
    assert has_learned(session, grammar)
    skeletons = [*examples.skeletons, *(key for entry in questions for key in entry.skeletons)]
    assert len(set(skeletons)) == len(skeletons)


@given(generate_grammars(), st.randoms(use_true_random=False))
def test_session_is_exact_with_redundant_examples(grammar, generator):
    session = LearningSession(build_small_examples(grammar))
    for _ in range(2):
        complete_session(session, grammar)
        assert has_learned(session, grammar)
        accepted = [skeleton for skeleton, answer in session.teacher_answers.items() if answer]
        additional = generator.sample(accepted, min(4, len(accepted)))
        session = LearningSession(ExampleSet([*additional, *session.examples], {}))


@given(generate_grammars(), st.booleans())
def test_session_agrees_with_all_answers_and_resumes_at_every_step(grammar, is_interactive):
    examples = ExampleSet(build_small_examples(grammar).skeletons[-2:], {})
    session = LearningSession(examples, is_interactive=is_interactive)
    while (question := session.find_question()) and len(session.log.steps) < 8:
        assert_agrees_with_answers(session)
        log = parse_answer_log(format_answer_log(session.log))
        resumed = LearningSession(examples, log, is_interactive=is_interactive)
        assert resumed.find_question()[:2] == question[:2]
        answer_truthfully(session, question, grammar)
    assert_agrees_with_answers(session)


@given(generate_grammars())
def test_interactive_session_converges_with_counterexamples(grammar):
    examples = ExampleSet(build_small_examples(grammar).skeletons[:1], {})
    session = LearningSession(examples, is_interactive=True)
    while True:
        complete_session(session, grammar)
        hypothesis = session.build_grammar().grammar
        witness = find_distinguishing_subtree(grammar, hypothesis, None, UNLIMITED)
        if witness is None:
            break
        assert witness.subtree not in session.answers
        session.add_example(witness.subtree, is_accepted=witness.only_in == 0)
    assert_agrees_with_answers(session)


def test_astronomer_takes_at_most_100_answers():
    session = LearningSession(read_examples(ASTRONOMER_EXAMPLES))
    complete_session(session, ASTRONOMER)
    assert has_learned(session, ASTRONOMER)
    assert len(session.teacher_answers) <= 100


def test_overlapping_astronomer_examples_take_at_most_100_answers():
    nouns = ["((I))", "((an) (astronomer))", "((telescope))", "((an) (telescope))"]
    sentences = [
        f"({first} ((saw) {second}))" for first, second in zip(nouns, nouns[::-1], strict=True)
    ]
    session = LearningSession(read_examples(ASTRONOMER_EXAMPLES + "\n".join(sentences)))
    complete_session(session, ASTRONOMER)
    assert has_learned(session, ASTRONOMER)
    assert len(session.teacher_answers) <= 100


def test_session_does_not_test_an_exponential_product_of_bases():
    grammar = build_grammar("S ->" + " A" * 12, "A -> a | b")
    session = LearningSession(read_examples(f"({'(a)' * 12}) ({'(b)' * 12})"))
    complete_session(session, grammar)
    assert has_learned(session, grammar)
    assert len(session.teacher_answers) <= 30


def test_english_takes_at_most_25_screens():
    session = start_interactive_session(ENGLISH_EXAMPLES)
    assert len(session.examples) == 10
    assert len(complete_session(session, ENGLISH)) <= 25
    assert has_learned(session, ENGLISH)


def test_review_finds_an_overgeneralization():
    session = start_interactive_session("((the) (owl)) ((a) (owl)) ((the) (owls))")
    complete_session(session, AGREEMENT)
    assert session.answers[parse_bracketing("((a) (owls))")] is False
    assert has_learned(session, AGREEMENT)


@pytest.mark.parametrize("wrong_index", range(0, 60, 7))
def test_session_ends_with_the_right_grammar_after_a_corrected_answer(wrong_index):
    session = start_interactive_session(ASTRONOMER_EXAMPLES)
    is_member, indices = GrammarTeacher(ASTRONOMER).member, count()
    while question := session.find_question():
        answers = {key: is_member(key) != (next(indices) == wrong_index) for key in question[1]}
        session.record_answers(question.kind.value, answers)
    wrong_keys = [key for key, answer in session.answers.items() if answer != is_member(key)]
    session.correct_answers({key: is_member(key) for key in wrong_keys})
    complete_session(session, ASTRONOMER)
    assert has_learned(session, ASTRONOMER)


def test_session_asks_again_about_a_rejection_that_other_answers_contradict():
    session = start_interactive_session(ENGLISH_EXAMPLES)
    is_member = GrammarTeacher(ENGLISH).member
    mistake = parse_bracketing("(((it)) ((caught) ((the) ((old) ((mouse))))))")
    conflicts = []
    while question := session.find_question():
        if question.kind == "conflict":
            conflicts.append(question.skeletons)
        answers = {key: is_member(key) for key in question.skeletons}
        if mistake in answers and not conflicts:
            answers[mistake] = False
        session.record_answers(question.kind.value, answers)
    assert [mistake in skeletons for skeletons in conflicts] == [True]
    assert has_learned(session, ENGLISH)


def test_example_that_was_rejected_is_a_conflict():
    session = start_interactive_session("((the owl) hoots)")
    question = session.find_question()
    session.answer_question(question, [])
    session.add_example(question.skeletons[0])
    conflict = session.find_question()
    assert (conflict.kind, list(map(format_bracketing, conflict.skeletons))) == (
        "conflict",
        ["(the owl)"],
    )
    with pytest.raises(InconsistentTeacherError, match=r"`\(the owl\)` is both accepted and"):
        LearningSession(read_examples("((the owl) hoots)"), session.log).find_question()
    session.answer_question(conflict, [])
    assert session.find_question().kind == "gap"


def test_session_without_a_remaining_example_has_an_empty_language():
    session = start_interactive_session("(a)")
    session.correct_answers({parse_bracketing("(a)"): False})
    complete_session(session, build_grammar("S -> S"))
    assert difference(session.build_grammar().grammar, build_grammar("S -> S")) is None


def test_undo_repeats_the_question():
    session = start_interactive_session(ASTRONOMER_EXAMPLES)
    with pytest.raises(SkeletaError, match="there is no answer to undo"):
        session.undo_step()
    question = session.find_question()
    session.answer_question(question, [0])
    session.undo_step()
    assert session.find_question() == question


def test_session_continues_after_an_expired_budget():
    session = LearningSession(read_examples(ASTRONOMER_EXAMPLES))
    answer_truthfully(session, session.find_question(), ASTRONOMER)
    with pytest.raises(OutOfBudgetError, match="the time budget ran out"):
        session.find_question(Budget(0))
    complete_session(session, ASTRONOMER)
    assert has_learned(session, ASTRONOMER)


def test_names_come_from_the_teacher_then_labels_then_words():
    session = start_interactive_session("(Top (NP the owl) (VP hoots))")
    session.add_example(parse_bracketing("((the owl) (sees) it)"))
    session.rename_nonterminal("VP", "Verb")
    log = parse_answer_log(format_answer_log(session.log))
    resumed = start_interactive_session("(Top (NP the owl) (VP hoots))", log)
    assert set(resumed.build_grammar().grammar.nonterminals) == {"Top", "NP", "Verb", "Sees"}


@pytest.mark.parametrize(
    ("old_name", "new_name", "message"),
    [
        ("Q", "R", "no nonterminal `Q`"),
        ("B", "a b", "`a b` is not a name"),
        ("B", "S", "the name `S` is in use"),
    ],
)
def test_rename_rejects_invalid_names(old_name, new_name, message):
    with pytest.raises(SkeletaError, match=message):
        start_interactive_session("(a (b))").rename_nonterminal(old_name, new_name)


def test_answer_log_of_version_1_is_read():
    text = '{"version": 1, "steps": [{"kind": "gap", "answers": {"(b)": false}}], "start": "T"}'
    session = LearningSession(read_examples("(a (b))"), parse_answer_log(text))
    assert session.teacher_answers == {parse_bracketing("(b)"): False}
    assert session.build_grammar().grammar.start == "T"
