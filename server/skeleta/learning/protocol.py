"""The queries that a learner may ask. It has no other access to the target grammar G."""

from collections.abc import Iterable, Sequence
from typing import Protocol, runtime_checkable

from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.skeleton import Context, Skeleton, Subtree
from skeleta.budget import Budget
from skeleta.errors import InconsistentTeacherError

type Row = int
"""The paper's row(s): a bitset over the numbered contexts e, with bit e set iff T(e # s) = 1."""

HOLE_COLUMN: Row = 1
"""The bit of the context `$`, which is always the first column of a table."""


@runtime_checkable
class Teacher(Protocol):
    """A minimally adequate teacher: it answers the paper's two queries about a grammar G."""

    def member(self, skeleton: Skeleton, /) -> bool:
        """Answer a structural membership query: return whether `skeleton` is in S(D(G))."""

    def counterexample(self, hypothesis: TreeAutomaton, /) -> Skeleton | None:
        """Answer a structural equivalence query.

        Returns:
            A skeleton in the symmetric difference of S(D(G)) and the trees that `hypothesis`
            accepts, or `None` if the two sets are equal.
        """


class BatchOracle(Protocol):
    """The queries of `Teacher` for one learner run, with membership queries in batches.

    The oracle stores the learner's contexts and its *children*: the subtrees that the learner may
    append to a partial node. Both are numbered from 0 in the order in which they are added.
    """

    @property
    def membership_queries(self) -> int:
        """The number of distinct membership queries that the teacher has evaluated."""

    def build_sample(self) -> Sequence[Skeleton]:
        """Return example skeletons of G, from which the learner starts. There may be none."""

    def add_context(self, context: Context, /) -> None:
        """Append `context` as the next column of every row."""

    def add_child(self, subtree: Subtree, /) -> None:
        """Append `subtree` to the children that `find_successors` tries."""

    def accepts(self, context: Context, subtree: Subtree, /) -> bool:
        """Return T(`context` # `subtree`)."""

    def compute_row(self, subtree: Subtree, /) -> Row:
        """Return the row of `subtree` over all contexts."""

    def find_successors(
        self, partial_node: Skeleton, accepting_contexts: Row, first_child: int, /
    ) -> Iterable[tuple[int, Row]]:
        """Append each child from index `first_child` to `partial_node`, and query the results.

        Returns:
            Pairs of a bitset of children and the row that each of them gives, for the rows that
            intersect `accepting_contexts`. The same row may occur in several pairs.
        """

    def find_counterexamples(self, hypothesis: TreeAutomaton, /) -> Sequence[Skeleton]:
        """Answer a structural equivalence query. The result is empty iff `hypothesis` is right."""


@runtime_checkable
class BatchTeacher(Teacher, Protocol):
    """A teacher that answers a batch of membership queries faster than the single queries."""

    def lesson(self, budget: Budget, /) -> BatchOracle:
        """Return a new oracle for one learner run that is limited by `budget`."""


def build_false_counterexample_error(skeleton: Skeleton) -> InconsistentTeacherError:
    """Build the error for a counterexample that contradicts the teacher's membership answers."""
    return InconsistentTeacherError(
        f"the teacher gave {skeleton} as a counterexample, but its answers to membership queries"
        " agree with the hypothesis"
    )
