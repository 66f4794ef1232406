"""The learning algorithm LA of Sakakibara (1988, section 3), with rank 0 added for ε-rules.

Its initial table has |Σ|^k rows for rank k, so it suits only small grammars: for demonstration, and
to cross-check the sparse learner.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from skeleta.automata.bitsets import get_lowest_bit
from skeleta.automata.deterministic import TreeAutomaton, build_automaton_from_table
from skeleta.automata.skeleton import (
    HOLE,
    Context,
    Leaf,
    Skeleton,
    Subtree,
    build_child_context,
    run_stepwise,
    sigma,
)
from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import LimitError, OutOfBudgetError, SkeletaError
from skeleta.learning.protocol import (
    HOLE_COLUMN,
    Row,
    Teacher,
    build_false_counterexample_error,
)
from skeleta.learning.query_cache import QueryCache
from skeleta.learning.result import LearningMethod, LearningResult
from skeleta.limits import MAX_TABLE_ROWS

type RowLabel = tuple[int, ...]
"""The skeleton σ(u1, …, uk), as the indices of its children in Σ ∪ S. Σ has the lowest indices."""


class ObservationTable:
    """The observation table (S, E, T). The attributes have the names that the paper uses.

    Attributes:
        S: A subtree-closed set of skeletons, each mapped to its index in Σ ∪ S.
        E: The contexts. They are $-prefix-closed with respect to S.
        T: row(s) for each s in S ∪ X(S).
        query_cache: The teacher's answers. Several cells can denote the same skeleton.
    """

    def __init__(
        self, teacher: Teacher, alphabet: Sequence[Leaf], ranks: Sequence[int], budget: Budget
    ) -> None:
        self.S: dict[RowLabel, int] = {}
        self.E: list[Context] = [HOLE]
        self.T: dict[RowLabel, Row] = {}
        self.query_cache = QueryCache(teacher)
        self._leaf_indices = {leaf: index for index, leaf in enumerate(alphabet)}
        self._ranks = ranks
        self._budget = budget
        self._subtrees: list[Subtree] = list(alphabet)  # Σ ∪ S
        self._filled_column_count = 0

    def initialize_rows(self) -> None:
        """Set S to all σ(a1, …, ak) with leaves from Σ, and fill the initial table."""
        alphabet_size = len(self._leaf_indices)
        initial_row_count = self._count_labels(alphabet_size)
        MAX_TABLE_ROWS.check_size(initial_row_count)
        MAX_TABLE_ROWS.check_size(self._count_labels(alphabet_size + initial_row_count))
        for label in list(self._iter_labels()):
            self.add_to_s(label)
        self.extend_table()

    def build_skeleton(self, label: RowLabel) -> Skeleton:
        """Return the skeleton that `label` denotes."""
        return sigma(*[self._subtrees[index] for index in label])

    def iter_extensions(self) -> Iterator[RowLabel]:
        """Yield X(S): the skeletons outside S whose children are all in S ∪ Σ."""
        return (label for label in self.T if label not in self.S)

    def get_row(self, label: RowLabel) -> Row:
        """Return row(s) for a member of S ∪ X(S)."""
        return self.T[label]

    def add_to_s(self, label: RowLabel) -> int:
        """Add a skeleton to S if it is missing, and return its index in Σ ∪ S."""
        if label not in self.S:
            self.S[label] = len(self._subtrees)
            self._subtrees.append(self.build_skeleton(label))
        return self.S[label]

    def add_counterexample(self, counterexample: Skeleton) -> None:
        """Add `counterexample` and all its subtrees of depth at least 1 to S, and extend T.

        Raises:
            InconsistentTeacherError: `counterexample` is in S, so the conjecture agrees with the
                teacher's membership answer for it.
            SkeletaError: `counterexample` has a leaf or a rank outside the alphabet.
        """

        def get_leaf_index(leaf: Leaf) -> int:
            if leaf not in self._leaf_indices:
                raise SkeletaError(
                    f"the teacher's counterexample contains the leaf {leaf}: add it to `alphabet`"
                )
            return self._leaf_indices[leaf]

        def append_child(label: RowLabel, child_index: int) -> RowLabel:
            return (*label, child_index)

        def add_node(label: RowLabel) -> int:
            if len(label) not in self._ranks:
                raise SkeletaError(
                    f"the teacher's counterexample contains a node of rank {len(label)}:"
                    " add it to `ranks`"
                )
            return self.add_to_s(label)

        previous_size = len(self.S)
        empty_label: RowLabel = ()
        run_stepwise(counterexample, empty_label, get_leaf_index, append_child, add_node)
        if len(self.S) == previous_size:
            raise build_false_counterexample_error(counterexample)
        self.extend_table()

    def extend_table(self) -> None:
        """Extend T to E # (S ∪ X(S)) by structural membership queries."""
        MAX_TABLE_ROWS.check_size(self._count_labels(len(self._subtrees)))
        for label in self._iter_labels():
            self._budget.raise_if_expired()
            first_missing_column = self._filled_column_count if label in self.T else 0
            if first_missing_column == len(self.E):
                continue
            row, skeleton = self.T.get(label, 0), self.build_skeleton(label)
            for column in range(first_missing_column, len(self.E)):
                if self.query_cache.is_member(self.E[column].plug(skeleton)):
                    row |= 1 << column
            self.T[label] = row
        self._filled_column_count = len(self.E)

    def find_closedness_violation(self) -> RowLabel | None:
        """Return an x in X(S) whose row no member of S has, or `None` if the table is closed."""
        rows_of_s = {self.T[label] for label in self.S}
        for label in self.iter_extensions():
            if self.T[label] not in rows_of_s:
                return label
        return None

    def find_consistency_violation(self) -> Context | None:
        """Return a context that separates s1 and s2 in S with row(s1) = row(s2).

        The context is e # σ(u1, …, $, …, uk) for an e in E. The result is `None` if the table is
        consistent.
        """
        first_index_by_row: dict[Row, int] = {}
        representatives = {
            index: first_index_by_row.setdefault(self.T[label], index)
            for label, index in self.S.items()
        }
        for label, row in self.T.items():
            self._budget.raise_if_expired()
            for position, s1 in enumerate(label):
                s2 = representatives.get(s1, s1)
                left_siblings, right_siblings = label[:position], label[position + 1 :]
                differing_columns = row ^ self.T[*left_siblings, s2, *right_siblings]
                if differing_columns:
                    outer = self.E[get_lowest_bit(differing_columns)]
                    children = [self._subtrees[index] for index in label]
                    return build_child_context(children, position, outer)
        return None

    def build_corresponding_automaton(self) -> TreeAutomaton:
        """Return A(S, E, T) for a closed and consistent table, without its dead states."""
        # Each leaf is its own state. The state of a member of S is its row.
        alphabet_size = len(self._leaf_indices)
        distinct_rows = dict.fromkeys(self.T[label] for label in self.S)
        state_by_row = {row: state for state, row in enumerate(distinct_rows, alphabet_size)}
        state_by_index = [*range(alphabet_size), *(state_by_row[self.T[label]] for label in self.S)]
        transition_table = {}
        for label, row in self.T.items():
            self._budget.raise_if_expired()
            child_states = tuple([state_by_index[index] for index in label])
            transition_table[child_states] = state_by_row[row]
        final_states = [state for row, state in state_by_row.items() if row & HOLE_COLUMN]
        return build_automaton_from_table(self._leaf_indices, transition_table, final_states)

    def count_nonzero_rows(self) -> int:
        """Return the number of distinct nonzero rows of S: a lower bound on the live states."""
        return len({self.T.get(label, 0) for label in self.S} - {0})

    def _iter_labels(self) -> Iterator[RowLabel]:
        """Yield S ∪ X(S): every σ(u1, …, uk) with children in Σ ∪ S."""
        for rank in self._ranks:
            yield from product(range(len(self._subtrees)), repeat=rank)

    def _count_labels(self, subtree_count: int) -> int:
        return sum(subtree_count**rank for rank in self._ranks)


class LearningRound(NamedTuple):
    """One iteration of LA's outer loop, which ends with an equivalence query.

    Attributes:
        number: The number of the round, from 1.
        repairs: A description of each step that made the table closed and consistent.
        table: The table itself, not a copy. The next round modifies it.
        state_count: The number of live states of the conjecture.
        counterexample: The teacher's reply, or `None` if it accepted the conjecture.
    """

    number: int
    repairs: list[str]
    table: ObservationTable
    state_count: int
    counterexample: Skeleton | None


def learn_table(
    teacher: Teacher,
    alphabet: Sequence[Leaf],
    ranks: Sequence[int],
    budget: Budget = UNLIMITED,
    on_round: Callable[[LearningRound], object] | None = None,
) -> LearningResult:
    """Run LA, which learns the minimum tree automaton in polynomial time (Theorem 3).

    Args:
        teacher: Answers the queries.
        alphabet: The terminal alphabet Σ.
        ranks: The ranks of σ in the skeletal alphabet.
        budget: The time limit.
        on_round: Called after each equivalence query.

    Returns:
        The result. `finished` is false if `budget` expired or the table exceeded `MAX_TABLE_ROWS`.

    Raises:
        InconsistentTeacherError: A counterexample contradicts the teacher's membership answers.
        SkeletaError: A counterexample has a leaf outside `alphabet` or a rank outside `ranks`.

    Example:
        >>> from skeleta.learning import GrammarTeacher
        >>> from skeleta.syntax import read
        >>> grammar = read("S -> 'a' S | 'b'").grammar
        >>> learn_table(GrammarTeacher(grammar), grammar.terminals, grammar.ranks).states
        1
    """
    table = ObservationTable(teacher, alphabet, ranks, budget)
    round_count = 0
    try:
        table.initialize_rows()
        while True:
            repairs = _make_closed_and_consistent(table)
            conjecture = table.build_corresponding_automaton()
            counterexample = teacher.counterexample(conjecture)
            round_count += 1
            state_count = len(conjecture.states)
            if on_round is not None:
                on_round(LearningRound(round_count, repairs, table, state_count, counterexample))
            if counterexample is None:
                break
            table.add_counterexample(counterexample)
    except (OutOfBudgetError, LimitError) as error:
        return LearningResult(
            finished=False,
            method=LearningMethod.QUERIES,
            states=table.count_nonzero_rows(),
            membership_queries=table.query_cache.query_count,
            equivalence_queries=round_count,
            stop_reason=str(error),
        )
    return LearningResult(
        finished=True,
        method=LearningMethod.QUERIES,
        states=state_count,
        membership_queries=table.query_cache.query_count,
        equivalence_queries=round_count,
        automaton=conjecture,
    )


def _make_closed_and_consistent(table: ObservationTable) -> list[str]:
    """Run LA's inner loop, and return a description of each step."""
    repairs = []
    while True:
        context = table.find_consistency_violation()
        if context is not None:
            table.E.append(context)
            table.extend_table()
            repairs.append(f"Not consistent: add {context} to E.")
        label = table.find_closedness_violation()
        if label is not None:
            table.add_to_s(label)
            table.extend_table()
            repairs.append(f"Not closed: add {table.build_skeleton(label)} to S.")
        if context is None and label is None:
            return repairs
