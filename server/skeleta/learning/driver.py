"""Run a learner on a grammar or a teacher, and build the learned grammar."""

from collections.abc import Callable
from enum import StrEnum

from skeleta.automata.minimization import minimize_subset_automaton
from skeleta.automata.to_grammar import corresponding_grammar
from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar
from skeleta.grammar.transform.helper_expansion import expand_helpers
from skeleta.learning.learners.observation_table import LearningRound, learn_table
from skeleta.learning.learners.sparse_table import learn
from skeleta.learning.protocol import Teacher
from skeleta.learning.result import LearningMethod, LearningResult
from skeleta.learning.state_cover import StateCover
from skeleta.learning.state_order import renumber_automaton
from skeleta.learning.teachers.grammar import GrammarTeacher

_QUERY_BUDGET_SHARE = 0.5

_ESTIMATED_SECONDS_PER_PAIR = 1e-6
"""The time of the queries for each pair of a state and a prefix of the subset automaton."""


class LearningAlgorithm(StrEnum):
    """`SPARSE` selects `learn_automaton`, and `TABLE` selects `learn_table`, the paper's LA."""

    SPARSE = "sparse"
    TABLE = "table"


def learn_automaton(teacher: GrammarTeacher, budget: Budget = UNLIMITED) -> LearningResult:
    """Return the minimum automaton for `teacher`: by queries if possible, and otherwise directly.

    The sparse learner gets half of `budget`. It does not start if the subset automaton, which the
    teacher needs for equivalence queries, is so large that this share is unlikely to suffice. Both
    methods give equal automata, and `method` in the result says which one ran last.
    """
    result = LearningResult()
    try:
        subsets = teacher.build_subset_automaton(budget)
        query_budget = budget.allocate_share(_QUERY_BUDGET_SHARE)
        pair_count = len(subsets.state_subsets) * len(subsets.prefix_subsets)
        if pair_count * _ESTIMATED_SECONDS_PER_PAIR <= query_budget.remaining_seconds:
            result = learn(teacher, query_budget)
            if result.automaton is not None:
                return result._replace(automaton=renumber_automaton(result.automaton, subsets))
        automaton = minimize_subset_automaton(subsets, budget)
    except (OutOfBudgetError, LimitError) as error:
        return result._replace(method=LearningMethod.DIRECT, stop_reason=str(error))
    return result._replace(
        finished=True,
        method=LearningMethod.DIRECT,
        states=len(automaton.states),
        automaton=automaton,
        stop_reason="",
    )


def learn_grammar(
    grammar: Grammar,
    algorithm: LearningAlgorithm = LearningAlgorithm.SPARSE,
    budget: Budget = UNLIMITED,
    on_round: Callable[[LearningRound], object] | None = None,
) -> tuple[LearningResult, StateCover | None]:
    """Run a learner with a `GrammarTeacher` for `grammar`.

    Args:
        grammar: The target grammar. Weights are ignored, and operators become named rules.
        algorithm: The learner.
        budget: The time limit.
        on_round: Called after each equivalence query of LA. The sparse learner ignores it.

    Returns:
        The result and, if the run finished, the cover that can build the learned grammar.

    Raises:
        OutOfBudgetError: `budget` expired after the run, while the cover was computed.
    """
    grammar.require_context_free("learning")
    if grammar.helpers:
        grammar = expand_helpers(grammar)
    teacher = GrammarTeacher(grammar, budget=budget)
    if algorithm == LearningAlgorithm.TABLE:
        alphabet = grammar.terminals + grammar.undefined_nonterminals
        result = learn_table(teacher, alphabet, grammar.ranks, budget, on_round)
    else:
        result = learn_automaton(teacher, budget)
    cover = StateCover(teacher, result, budget) if result.finished else None
    return result, cover


def infer_grammar(source: Grammar | Teacher, budget: Budget = UNLIMITED) -> LearningResult:
    """Run the sparse learner, and set `grammar` in its result if the run finished.

    Args:
        source: A teacher, or a grammar to build a teacher from. The states are named after the
            nonterminals of a grammar, and `Q0`, `Q1`, … for a teacher.
        budget: The time limit.

    Raises:
        InconsistentTeacherError: A counterexample contradicts the teacher's membership answers.
        LimitError: The learned grammar exceeds `MAX_OUTPUT_RULES` or `MAX_OUTPUT_SYMBOLS`.
        OutOfBudgetError: `budget` expired after the run, while the grammar was built.
    """
    if isinstance(source, Grammar):
        source.require_context_free("learning")
    if isinstance(source, Grammar):
        result, cover = learn_grammar(source, budget=budget)
        return result if cover is None else result._replace(grammar=cover.build_grammar())
    result = learn(source, budget)
    if result.automaton is None:
        return result
    return result._replace(grammar=corresponding_grammar(result.automaton))
