from collections import defaultdict

from hypothesis import given
from hypothesis import strategies as st

from skeleta.automata import Skeleton, difference, sigma
from skeleta.automata.minimization import minimum_automaton
from skeleta.budget import Budget
from skeleta.learning import GrammarTeacher
from skeleta.learning.learners.context_set import ContextSet
from skeleta.learning.learners.sample_analysis import analyze_sample
from tests.oracles import generate_grammars


@given(generate_grammars(), st.data())
def test_batch_answers_equal_single_answers(grammar, data):
    teacher = GrammarTeacher(grammar)
    oracle = teacher.lesson(Budget())
    context_set = ContextSet(oracle)
    leaves, nodes = analyze_sample(oracle.build_sample(), context_set, Budget())
    subtrees, contexts = [*leaves, *nodes], context_set.contexts
    for subtree in subtrees:
        oracle.add_child(subtree)
    partial_node = sigma(*data.draw(st.lists(st.sampled_from([sigma(), *subtrees]), max_size=2)))
    accepting_contexts = data.draw(st.integers(0, 2 ** len(contexts) - 1))
    first_child = data.draw(st.integers(0, len(subtrees)))

    def query_row(skeleton):
        answers = [teacher.member(context.plug(skeleton)) for context in contexts]
        return sum(answer << index for index, answer in enumerate(answers))

    expected_children = defaultdict(int)
    for index, child in enumerate(subtrees[first_child:], first_child):
        row = query_row(Skeleton(partial_node, child))
        if row & accepting_contexts:
            expected_children[row] |= 1 << index

    assert oracle.compute_row(partial_node) == query_row(partial_node)
    successors = defaultdict(int)
    for children, row in oracle.find_successors(partial_node, accepting_contexts, first_child):
        successors[row] |= children
    assert successors == expected_children
    oracle.compute_row(partial_node)
    assert oracle.membership_queries == 1 + bool(accepting_contexts)


@given(generate_grammars())
def test_sample_has_at_most_one_skeleton_per_rule_and_contains_every_leaf(grammar):
    teacher = GrammarTeacher(grammar)
    oracle = teacher.lesson(Budget())
    sample = oracle.build_sample()
    assert len(sample) <= len(grammar.rules)
    assert all(map(teacher.member, sample))
    leaves, _ = analyze_sample(sample, ContextSet(oracle), Budget())
    assert set(leaves) == minimum_automaton(grammar).leaf_states.keys()


@given(generate_grammars(), generate_grammars())
def test_oracle_accepts_only_an_equivalent_hypothesis(target, other):
    oracle = GrammarTeacher(target).lesson(Budget())
    skeletons = oracle.find_counterexamples(minimum_automaton(other))
    assert (not skeletons) == (difference(target, other) is None)
    for skeleton in skeletons:
        assert GrammarTeacher(target).member(skeleton) != GrammarTeacher(other).member(skeleton)
