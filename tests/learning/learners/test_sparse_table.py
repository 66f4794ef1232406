import pickle
from itertools import count

import pytest
from hypothesis import given

from skeleta.automata import corresponding_grammar, difference, sigma
from skeleta.automata.minimization import minimum_automaton
from skeleta.budget import Budget
from skeleta.errors import InconsistentTeacherError
from skeleta.grammar import Grammar, Terminal
from skeleta.learning import GrammarTeacher, learn
from skeleta.syntax import read
from tests.automata.families import (
    build_chain_grammar,
    build_doubling_grammar,
    build_exponential_state_grammar,
    build_grammar,
)
from tests.learning.helpers import CountingTeacher, assert_minimum_automata
from tests.oracles import generate_grammars


class TeacherWithoutSample(GrammarTeacher):
    """Answers in batches, but gives an empty sample."""

    def lesson(self, budget):
        oracle = super().lesson(budget)
        oracle.build_sample = tuple
        return oracle


@given(generate_grammars(nonterminals="SABCD", terminals="abc", max_rules=12))
def test_learn_needs_neither_batches_nor_a_sample(grammar):
    teacher_types = [GrammarTeacher, TeacherWithoutSample, CountingTeacher]
    results = [learn(teacher_type(grammar)) for teacher_type in teacher_types]
    assert_minimum_automata(grammar, [result.automaton for result in results])
    prefix_count = len(minimum_automaton(grammar).transitions)
    assert [len(result.automaton.transitions) for result in results] == [prefix_count] * 3


def test_learn_discovers_states_that_the_sample_does_not_contain():
    grammar = build_exponential_state_grammar(6)
    teacher = GrammarTeacher(grammar)
    sample = teacher.lesson(Budget()).build_sample()
    assert len(sample) <= len(grammar.rules) < learn(teacher).states == 64


def test_learn_reports_the_queries_that_the_teacher_received():
    teacher = CountingTeacher(build_grammar("S -> S A | a", "A -> a | A a"))
    result = learn(teacher)
    assert result.membership_queries == teacher.membership_queries > 0
    assert result.equivalence_queries == teacher.equivalence_queries > 0


def test_learn_rejects_a_false_counterexample():
    teacher = CountingTeacher(build_grammar("S -> a"))
    teacher.counterexample = lambda _: sigma(sigma(Terminal("a")))
    with pytest.raises(InconsistentTeacherError, match=r"gave \(σ \(σ a\)\) as a counterexample"):
        learn(teacher)


@pytest.mark.parametrize(
    ("grammar", "state_count"),
    [
        pytest.param(Grammar("S", ()), 0, id="no rules"),
        pytest.param(build_grammar("S -> S"), 0, id="unproductive"),
        pytest.param(build_grammar("S -> Undefined"), 1, id="undefined"),
        pytest.param(build_chain_grammar(1500), 1501, id="deep"),
        pytest.param(build_doubling_grammar(60, "a"), 61, id="huge skeleton"),
        pytest.param(build_grammar("S -> " + " a" * 1500), 1, id="long rule"),
        pytest.param(
            build_grammar("S -> " + " | ".join(f"w{index}" for index in range(5000))),
            1,
            id="large lexicon",
        ),
        pytest.param(build_exponential_state_grammar(6), 64, id="exponential states"),
    ],
)
def test_learn_returns_a_picklable_result_for_extreme_grammars(grammar, state_count):
    result = pickle.loads(pickle.dumps(learn(GrammarTeacher(grammar))))
    assert (result.finished, result.states) == (True, state_count)


def assert_learner_stops_at_deadline(grammar, max_ticks):
    """Use a clock that advances by 1 on each reading, and assert that none follows the deadline."""
    ticks = count()
    result = learn(GrammarTeacher(grammar), Budget(max_ticks, clock=ticks.__next__))
    assert (result.finished, result.automaton) == (False, None)
    assert result.stop_reason == "the time budget ran out"
    assert next(ticks) == max_ticks + 1


def test_learn_stops_at_the_deadline_on_a_billion_states():
    assert_learner_stops_at_deadline(build_exponential_state_grammar(30), 5_000)


@pytest.mark.slow
def test_learn_stops_at_the_deadline_on_the_treebank_grammar(corpus):
    grammar = read((corpus / "treebank/wsj.pcfg").read_text()).grammar
    assert_learner_stops_at_deadline(grammar, 100_000)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["real-c", "real-csharp", "real-go"])
def test_learn_reaches_the_minimum_on_real_grammars(corpus, name):
    grammar = read((corpus / f"benchmark/{name}.cfg").read_text()).grammar
    result = learn(GrammarTeacher(grammar))
    assert result.states == len(minimum_automaton(grammar).states)
    assert difference(corresponding_grammar(result.automaton), grammar) is None
