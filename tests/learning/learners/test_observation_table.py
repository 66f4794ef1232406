import pytest
from hypothesis import given

from skeleta.automata import sigma
from skeleta.errors import InconsistentTeacherError, SkeletaError
from skeleta.grammar import Terminal
from skeleta.learning import GrammarTeacher, learn, learn_table
from tests.automata.families import build_grammar
from tests.learning.helpers import CountingTeacher, assert_minimum_automata
from tests.oracles import generate_grammars

A = Terminal("a")


def run_la(grammar, **options):
    return learn_table(CountingTeacher(grammar), grammar.terminals, grammar.ranks, **options)


@given(generate_grammars(max_rank=2))
def test_la_agrees_with_the_sparse_learner_and_the_direct_construction(grammar):
    sparse_result = learn(GrammarTeacher(grammar))
    assert_minimum_automata(grammar, [run_la(grammar).automaton, sparse_result.automaton])


def test_la_handles_rank_three():
    grammar = build_grammar("S -> a S a | a |")
    assert_minimum_automata(grammar, [run_la(grammar).automaton])


def test_la_reports_the_queries_that_the_teacher_received():
    teacher = CountingTeacher(build_grammar("S -> S A | a", "A -> a | A a"))
    result = learn_table(teacher, [A], [1, 2])
    assert result.membership_queries == teacher.membership_queries > 0
    assert result.equivalence_queries == teacher.equivalence_queries > 0


def test_la_rejects_a_false_counterexample():
    teacher = CountingTeacher(build_grammar("S -> a"))
    teacher.counterexample = lambda _: sigma(sigma(A))
    with pytest.raises(InconsistentTeacherError, match=r"gave \(σ \(σ a\)\) as a counterexample"):
        learn_table(teacher, [A], [1])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("S -> b", "contains the leaf 'b': add it to `alphabet`"),
        ("S -> a a", "contains a node of rank 2: add it to `ranks`"),
    ],
)
def test_la_rejects_a_counterexample_outside_the_alphabet(line, message):
    with pytest.raises(SkeletaError, match=message):
        learn_table(CountingTeacher(build_grammar(line)), [A], [1])


def test_la_calls_on_round_for_each_conjecture():
    rounds = []
    result = run_la(build_grammar("S -> a T", "T -> a U", "U -> a"), on_round=rounds.append)
    assert result.equivalence_queries == 2
    assert [str(entry.counterexample) for entry in rounds] == ["(σ a (σ a (σ a)))", "None"]
    assert rounds[1].repairs[0] == "Not consistent: add (σ a $) to E."


def test_la_stops_at_the_row_limit():
    result = run_la(build_grammar("S -> a b c d e f g h"))
    assert not result.finished
    assert result.stop_reason == (
        "the observation table of LA has 16,777,216 rows, and the limit is 2,000,000"
    )
