from hypothesis import given

from skeleta.automata.minimization import minimum_automaton
from skeleta.budget import Budget
from skeleta.learning import GrammarTeacher, LearningResult, infer_grammar, learn_automaton
from tests.automata.families import build_exponential_state_grammar, build_grammar
from tests.oracles import generate_grammars

GRAMMAR = build_grammar("S -> a S | b")


def test_infer_grammar_uses_the_names_of_a_source_grammar():
    result = infer_grammar(GRAMMAR)
    assert result.grammar == GRAMMAR
    assert (result.run.states, result.run.equivalence_queries) == (1, 1)


def test_infer_grammar_numbers_the_states_for_a_teacher():
    assert infer_grammar(GrammarTeacher(GRAMMAR)).grammar == build_grammar("Q0 -> a Q0 | b")


def test_infer_grammar_returns_no_grammar_when_the_budget_is_expired():
    expected = LearningResult(stop_reason="the time budget ran out")
    assert infer_grammar(GRAMMAR, Budget(0)) == expected._replace(method="direct")
    assert infer_grammar(GrammarTeacher(GRAMMAR), Budget(0)) == expected._replace(method="queries")


@given(generate_grammars(nonterminals="SABCD", terminals="abc", max_rules=12))
def test_learn_automaton_equals_the_direct_construction(grammar):
    result = learn_automaton(GrammarTeacher(grammar))
    assert (result.method, result.automaton) == ("queries", minimum_automaton(grammar))


def test_learn_automaton_falls_back_when_the_queries_exceed_their_share():
    grammar = build_exponential_state_grammar(6)

    class SlowTeacher(GrammarTeacher):
        """Takes 60 seconds to receive its first equivalence query."""

        elapsed_seconds = 0

        def lesson(self, budget):
            oracle = super().lesson(budget)
            find_counterexamples = oracle.find_counterexamples

            def find_slowly(hypothesis):
                self.elapsed_seconds = 60
                return find_counterexamples(hypothesis)

            oracle.find_counterexamples = find_slowly
            return oracle

    teacher = SlowTeacher(grammar)
    result = learn_automaton(teacher, Budget(100, clock=lambda: teacher.elapsed_seconds))
    assert (result.finished, result.method) == (True, "direct")
    assert result.automaton == minimum_automaton(grammar)
    assert result.membership_queries > 0


def test_learn_automaton_asks_nothing_if_the_share_is_far_too_small():
    result = learn_automaton(GrammarTeacher(GRAMMAR), Budget(1e-9, clock=lambda: 0))
    assert (result.finished, result.method, result.membership_queries) == (True, "direct", 0)


def test_statistics_has_the_json_keys():
    assert LearningResult(True, 2, 30, 4).statistics == {
        "finished": True,
        "method": None,
        "states": 2,
        "membership_queries": 30,
        "equivalence_queries": 4,
    }
