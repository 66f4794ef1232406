"""The result of running a learner."""

from enum import StrEnum
from typing import NamedTuple

from skeleta.automata.deterministic import TreeAutomaton
from skeleta.grammar import Grammar


class LearningMethod(StrEnum):
    """How an automaton was obtained."""

    QUERIES = "queries"
    """A learner discovered the states from a teacher's answers."""

    DIRECT = "direct"
    """The queries did not finish, and the grammar was determinized and minimized instead."""

    GENERALIZATION = "generalization"
    """Positive examples were generalized without a teacher."""


class LearningResult(NamedTuple):
    """The result of one learner run. The defaults describe a run that has not started.

    Attributes:
        finished: Whether the teacher accepted a hypothesis.
        states: The number of states, without the dead state. For an unfinished run it counts the
            states distinguished so far, which is a lower bound for the minimum automaton.
        membership_queries: The number of distinct structural membership queries that the teacher
            evaluated. With a `BatchTeacher`, a batch counts as one query.
        equivalence_queries: The number of structural equivalence queries.
        automaton: The minimum tree automaton, or `None` if the run did not finish.
        stop_reason: The budget or limit that ended an unfinished run.
        grammar: The grammar of `automaton`. It can be exponentially larger, so only
            `skeleta.learn` and `infer_grammar` build it. It is `None` if the run did not finish.
        method: The last method that ran, or `None` if no learner ran.
    """

    finished: bool = False
    states: int = 0
    membership_queries: int = 0
    equivalence_queries: int = 0
    automaton: TreeAutomaton | None = None
    stop_reason: str = ""
    grammar: Grammar | None = None
    method: LearningMethod | None = None

    @property
    def run(self) -> LearningResult:
        """This result. The public API exposes the counts as `skeleta.learn(...).run`."""
        return self

    @property
    def statistics(self) -> dict[str, int | str | None]:
        """The `learner` object of the JSON output."""
        return {
            "finished": self.finished,
            "method": self.method and self.method.value,
            "states": self.states,
            "membership_queries": self.membership_queries,
            "equivalence_queries": self.equivalence_queries,
        }
