"""A teacher and an assertion that the tests of both learners use."""

from skeleta.automata import Skeleton, corresponding_grammar, difference
from skeleta.automata.minimization import minimum_automaton
from skeleta.learning import GrammarTeacher
from tests.oracles import enumerate_skeletons


class CountingTeacher:
    """Exposes only the two basic queries of a `GrammarTeacher`, counts them, and rejects repeats."""

    def __init__(self, grammar):
        self._teacher = GrammarTeacher(grammar)
        self.membership_queries = 0
        self._queried_skeletons = set()
        self.equivalence_queries = 0

    def member(self, skeleton):
        assert isinstance(skeleton, Skeleton)
        assert skeleton not in self._queried_skeletons
        self._queried_skeletons.add(skeleton)
        self.membership_queries += 1
        return self._teacher.member(skeleton)

    def counterexample(self, hypothesis):
        self.equivalence_queries += 1
        return self._teacher.counterexample(hypothesis)


def assert_minimum_automata(grammar, automata):
    """Assert that each automaton is equivalent to `grammar` and has the minimum number of states.

    Deterministic automata with both properties are isomorphic.
    """
    minimum = minimum_automaton(grammar)
    expected_size = corresponding_grammar(minimum).size
    expected_skeletons = enumerate_skeletons(grammar, 4).keys()
    for automaton in (minimum, *automata):
        result = corresponding_grammar(automaton)
        assert len(automaton.states) == len(minimum.states)
        assert result.size == expected_size
        assert enumerate_skeletons(result, 4).keys() == expected_skeletons
        assert difference(result, grammar) is None
