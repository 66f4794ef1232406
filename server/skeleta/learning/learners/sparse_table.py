"""The sparse learner. It learns the same automaton as LA, and scales to large grammars.

It differs from LA in four ways:

- It stores only live states and transitions (Drewes and Högberg 2007).
- It reads the children of a node one at a time, so its cost is not exponential in the rank. A
  prefix is represented by a partial node σ(t1, …, ti), and is distinguished from other prefixes
  also by contexts that append further children.
- It does not test every child after a prefix in every context, but only in the *accepting
  contexts*: those known to accept the prefix with some additional child.
- It can start from example skeletons, and can use many counterexamples to one hypothesis.

Representatives have distinct nonzero rows, so there are never more of them than the minimum
automaton has states and prefixes. A hypothesis that the teacher accepts is therefore minimum.
"""

from collections import defaultdict
from collections.abc import Sequence

from skeleta.automata.bitsets import BitsetKey, get_lowest_bit, make_hash_key
from skeleta.automata.deterministic import TreeAutomaton, find_prefix_cycles
from skeleta.automata.skeleton import EMPTY_NODE, HOLE, Leaf, Skeleton, Subtree
from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.learning.learners.context_set import ContextSet
from skeleta.learning.learners.counterexample_analysis import find_breakpoint
from skeleta.learning.learners.sample_analysis import analyze_sample
from skeleta.learning.protocol import (
    HOLE_COLUMN,
    BatchOracle,
    BatchTeacher,
    Row,
    Teacher,
    build_false_counterexample_error,
)
from skeleta.learning.result import LearningMethod, LearningResult
from skeleta.learning.sequential_oracle import SequentialOracle
from skeleta.limits import MAX_TABLE_CELLS


def learn(teacher: Teacher, budget: Budget = UNLIMITED) -> LearningResult:
    """Learn the minimum tree automaton for the skeletons that `teacher` accepts.

    The leaves and the ranks are taken from the counterexamples. The ranks must be bounded.

    Args:
        teacher: Answers the queries. A `BatchTeacher` is queried in batches.
        budget: The time limit.

    Returns:
        The result. `finished` is false if `budget` expired or a size limit was exceeded.

    Raises:
        InconsistentTeacherError: A counterexample contradicts the teacher's membership answers.

    Example:
        >>> from skeleta.learning import GrammarTeacher
        >>> from skeleta.syntax import read
        >>> result = learn(GrammarTeacher(read("S -> 'a' S | 'b'").grammar))
        >>> result.finished, result.states
        (True, 1)
    """
    if isinstance(teacher, BatchTeacher):
        oracle = teacher.lesson(budget)
    else:
        oracle = SequentialOracle(teacher, budget)
    table = _SparseTable(oracle, budget)
    equivalence_queries = 0
    try:
        table.load_sample()
        hypothesis = table.build_hypothesis()
        while True:
            counterexamples = oracle.find_counterexamples(hypothesis)
            equivalence_queries += 1
            if not counterexamples:
                break
            hypothesis = table.refine_hypothesis(hypothesis, counterexamples)
    except (OutOfBudgetError, LimitError) as error:
        return LearningResult(
            finished=False,
            method=LearningMethod.QUERIES,
            states=table.state_count,
            membership_queries=oracle.membership_queries,
            equivalence_queries=equivalence_queries,
            stop_reason=str(error),
        )
    return LearningResult(
        finished=True,
        method=LearningMethod.QUERIES,
        states=len(hypothesis.states),
        membership_queries=oracle.membership_queries,
        equivalence_queries=equivalence_queries,
        automaton=hypothesis,
    )


class _SparseTable:
    """An observation table with one representative for each live state and each live prefix.

    The index of a representative never changes, because more contexts can only split classes.
    """

    def __init__(self, oracle: BatchOracle, budget: Budget) -> None:
        self._oracle = oracle
        self._budget = budget
        self._context_set = ContextSet(oracle)
        self._leaves: dict[Leaf, None] = {}
        self._sample_nodes: Sequence[Skeleton] = ()
        self._state_representatives: list[Subtree] = []
        self._prefix_representatives: list[Skeleton] = [EMPTY_NODE]
        # For each prefix, the accepting contexts that come from counterexamples.
        self._breakpoint_contexts: defaultdict[int, Row] = defaultdict(int)
        self._oracle_child_count = 0
        # `_update_rows` recomputes the following for each hypothesis.
        self._state_by_row: dict[BitsetKey, int] = {}
        self._prefix_by_row: dict[BitsetKey, int] = {}
        self._prefix_rows: list[Row] = []
        self._closing_states: list[int | None] = []

    @property
    def state_count(self) -> int:
        return len(set(self._closing_states) - {None})

    def load_sample(self) -> None:
        """Initialize the rows and columns from the oracle's sample."""
        self._context_set.add_context(HOLE)
        sample = self._oracle.build_sample()
        leaves, self._sample_nodes = analyze_sample(sample, self._context_set, self._budget)
        self._leaves = dict.fromkeys(leaves)

    def refine_hypothesis(
        self, hypothesis: TreeAutomaton, counterexamples: Sequence[Skeleton]
    ) -> TreeAutomaton:
        """Add breakpoints until the hypothesis classifies all `counterexamples` correctly."""
        answers = {skeleton: self._oracle.accepts(HOLE, skeleton) for skeleton in counterexamples}
        prefix_cache: dict[Skeleton, int | None] = {}

        def is_misclassified(skeleton: Skeleton) -> bool:
            self._budget.raise_if_expired()
            return hypothesis.is_final(hypothesis.run(skeleton, prefix_cache)) != answers[skeleton]

        for skeleton in counterexamples:
            if not is_misclassified(skeleton):
                raise build_false_counterexample_error(skeleton)
        while counterexamples:
            for skeleton in counterexamples:
                self._add_breakpoint(hypothesis, skeleton, prefix_cache)
            hypothesis = self.build_hypothesis()
            prefix_cache.clear()
            counterexamples = list(filter(is_misclassified, counterexamples))
        return hypothesis

    def build_hypothesis(self) -> TreeAutomaton:
        """Close the table, and return its automaton, which has a bounded rank."""
        while True:
            leaf_states = self._update_rows()
            transitions = self._close_table()
            cycles = find_prefix_cycles(transitions)
            if not cycles:
                break
            for cycle in cycles:
                self._add_context_against_cycle(cycle, transitions)
        final_states = sum(
            1 << state for (_, row), state in self._state_by_row.items() if row & HOLE_COLUMN
        )
        return TreeAutomaton(leaf_states, transitions, self._closing_states, final_states)

    def _add_breakpoint(
        self,
        hypothesis: TreeAutomaton,
        counterexample: Skeleton,
        prefix_cache: dict[Skeleton, int | None],
    ) -> None:
        context, prefix, leaf = find_breakpoint(
            self._oracle,
            self._context_set,
            hypothesis,
            self._state_representatives,
            self._prefix_representatives,
            counterexample,
            prefix_cache,
        )
        context_index = self._context_set.add_context(context)
        if prefix is not None:
            self._breakpoint_contexts[prefix] |= 1 << context_index
        if leaf is not None:
            self._leaves[leaf] = None

    def _update_rows(self) -> dict[Leaf, int]:
        """Recompute the rows of all representatives, leaves and sample nodes. Return δ0."""
        compute_row, state_columns = self._oracle.compute_row, self._context_set.state_columns
        self._state_by_row = {
            make_hash_key(compute_row(subtree) & state_columns): state
            for state, subtree in enumerate(self._state_representatives)
        }
        partial_nodes = self._prefix_representatives
        self._prefix_representatives = []
        self._prefix_by_row = {}
        self._prefix_rows = []
        self._closing_states = []
        for partial_node in partial_nodes:
            self._add_prefix(compute_row(partial_node), partial_node)

        leaf_states: dict[Leaf, int] = {}
        for leaf in self._leaves:
            state = self._intern_state(compute_row(leaf), leaf)
            if state is not None:
                leaf_states[leaf] = state
        for skeleton in self._sample_nodes:
            row = compute_row(skeleton)
            if row and make_hash_key(row) not in self._prefix_by_row:
                self._add_prefix(row, skeleton)
        return leaf_states

    def _close_table(self) -> list[dict[int, int]]:
        """Extend every prefix by every state until no new state appears. Return the transitions."""
        transitions: list[dict[int, int]] = []
        first_child = 0
        while True:
            for subtree in self._state_representatives[self._oracle_child_count :]:
                self._oracle.add_child(subtree)
            self._oracle_child_count = len(self._state_representatives)
            for prefix, guards in enumerate(transitions):
                self._extend_guards(guards, prefix, first_child)
            while len(transitions) < len(self._prefix_representatives):
                transitions.append({})
                self._extend_guards(transitions[-1], len(transitions) - 1, 0)
            first_child = self._oracle_child_count
            if first_child == len(self._state_representatives):
                return transitions

    def _extend_guards(self, guards: dict[int, int], prefix: int, first_child: int) -> None:
        """Add the transitions of `prefix` for the states from `first_child`, and new successors."""
        self._budget.raise_if_expired()
        partial_node = self._prefix_representatives[prefix]
        contexts = self._context_set.compute_accepting_contexts(self._prefix_rows[prefix])
        contexts |= self._breakpoint_contexts.get(prefix, 0)
        for guard, row in self._oracle.find_successors(partial_node, contexts, first_child):
            successor = self._prefix_by_row.get(make_hash_key(row))
            if successor is None:
                child = self._state_representatives[get_lowest_bit(guard)]
                successor = self._add_prefix(row, Skeleton(partial_node, child))
            guards[successor] = guards[successor] | guard if successor in guards else guard

    def _add_prefix(self, row: Row, partial_node: Skeleton) -> int:
        prefix = self._prefix_by_row[make_hash_key(row)] = len(self._prefix_representatives)
        MAX_TABLE_CELLS.check_size(prefix * len(self._context_set.contexts))
        self._prefix_representatives.append(partial_node)
        self._prefix_rows.append(row)
        state = self._intern_state(row & self._context_set.state_columns, partial_node)
        self._closing_states.append(state)
        return prefix

    def _intern_state(self, row: Row, subtree: Subtree) -> int | None:
        """Return the state with `row`, or `None` for a zero row. `subtree` represents a new one."""
        if not row:
            return None
        state = self._state_by_row.setdefault(make_hash_key(row), len(self._state_representatives))
        if state == len(self._state_representatives):
            self._state_representatives.append(subtree)
        return state

    def _add_context_against_cycle(
        self, cycle: Sequence[int], transitions: Sequence[dict[int, int]]
    ) -> None:
        """Add a context that splits a prefix on `cycle`, which would allow nodes of any rank.

        The prefix whose longest context is shortest has a successor on the cycle whose longest
        context appends at least as many children. Prepending the child that leads there gives the
        prefix a longer context than any that it had.
        """
        longest_contexts = {
            prefix: self._context_set.find_longest_context(self._prefix_rows[prefix])
            for prefix in cycle
        }
        source = min(cycle, key=lambda prefix: longest_contexts[prefix])
        successor = next(prefix for prefix in transitions[source] if prefix in longest_contexts)
        child = self._state_representatives[get_lowest_bit(transitions[source][successor])]
        outer = self._context_set.contexts[longest_contexts[successor].context_index]
        self._context_set.add_context(self._context_set.intern_prefix_context(child, outer))
