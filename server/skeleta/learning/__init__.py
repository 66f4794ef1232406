"""Learn the minimum tree automaton of a grammar from a teacher.

The definitions follow section 3 of Sakakibara (1988); `skeleta.automata` has those of section 2.

| In the paper                     | Module                       | Name                      |
|----------------------------------|------------------------------|---------------------------|
| minimally adequate teacher       | `protocol`                   | `Teacher`                 |
| structural membership query      | `protocol`                   | `Teacher.member`          |
| structural equivalence query     | `protocol`                   | `Teacher.counterexample`  |
| observation table (S, E, T)      | `learners.observation_table` | `ObservationTable`        |
| the algorithm LA, Theorem 3      | `learners.observation_table` | `learn_table`             |
| parenthesis grammar, Corollary 4 | `teachers.parenthesis`       | `ParenthesisTeacher`      |

`learn` is a sparse variant of LA for large grammars. A learner sees only the `Teacher` protocol.
The `examples` package learns from bracketed examples, without equivalence queries.
"""

from skeleta.learning.driver import LearningAlgorithm, infer_grammar, learn_automaton, learn_grammar
from skeleta.learning.learners.observation_table import LearningRound, learn_table
from skeleta.learning.learners.sparse_table import learn
from skeleta.learning.protocol import Teacher
from skeleta.learning.result import LearningMethod, LearningResult
from skeleta.learning.state_cover import StateCover
from skeleta.learning.teachers.grammar import GrammarTeacher
from skeleta.learning.teachers.parenthesis import ParenthesisTeacher
lazy from skeleta.learning.examples.answer_log import format_answer_log, parse_answer_log
lazy from skeleta.learning.examples.bracketing import (
    format_bracketing,
    parse_bracketing,
    read_examples,
)
lazy from skeleta.learning.examples.session import LearningSession

__all__ = [
    "GrammarTeacher",
    "LearningAlgorithm",
    "LearningMethod",
    "LearningResult",
    "LearningRound",
    "LearningSession",
    "ParenthesisTeacher",
    "StateCover",
    "Teacher",
    "format_answer_log",
    "format_bracketing",
    "infer_grammar",
    "learn",
    "learn_automaton",
    "learn_grammar",
    "learn_table",
    "parse_answer_log",
    "parse_bracketing",
    "read_examples",
]
