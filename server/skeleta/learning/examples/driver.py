"""Learn from examples without a person: alone, or with a function that answers yes or no."""

from collections.abc import Callable
from time import monotonic

from skeleta.automata.skeleton import Skeleton
from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError, SkeletaError
from skeleta.learning.examples.answer_log import AnswerLog
from skeleta.learning.examples.bracketing import ExampleSet, format_bracketing
from skeleta.learning.examples.naming import build_named_grammar
from skeleta.learning.examples.question import Question
from skeleta.learning.examples.reversible import generalize_examples
from skeleta.learning.examples.session import LearningSession
from skeleta.learning.result import LearningMethod, LearningResult

type MembershipFunction = Callable[[Skeleton], bool]

_SAVE_INTERVAL_SECONDS = 0.5
"""The minimum time between two calls of `save_answers`, each of which writes all answers."""


def learn_without_teacher(examples: ExampleSet, budget: Budget) -> LearningResult:
    """Return the smallest reversible generalization of `examples`.

    Raises:
        LimitError: The grammar exceeds `MAX_OUTPUT_RULES` or `MAX_OUTPUT_SYMBOLS`.
    """
    result = LearningResult(method=LearningMethod.GENERALIZATION)
    try:
        automaton = generalize_examples(examples.skeletons, budget)
    except OutOfBudgetError as error:
        return result._replace(stop_reason=str(error))
    grammar, _ = build_named_grammar(
        automaton, examples.skeletons, examples.label_counts, AnswerLog()
    )
    return result._replace(
        finished=True, states=len(automaton.states), automaton=automaton, grammar=grammar
    )


def learn_with_teacher(
    session: LearningSession,
    is_member: MembershipFunction,
    budget: Budget,
    save_answers: Callable[[], object],
) -> LearningResult:
    """Answer the questions of `session` with `is_member`.

    Args:
        session: The session, which may have earlier answers.
        is_member: Returns whether a skeleton is in the language. It gets no skeleton twice.
        budget: The time limit, which includes the time of `is_member`.
        save_answers: Called after an answer if `_SAVE_INTERVAL_SECONDS` have elapsed since the last
            call, and at the end, also after an exception.

    Returns:
        The result. If `budget` expired, it is unfinished and has no grammar.

    Raises:
        SkeletaError: `is_member` returned something other than true or false.
    """
    save_time = monotonic() + _SAVE_INTERVAL_SECONDS
    try:
        while question := session.find_question(budget):
            _answer_question(session, question, is_member, budget, save_time)
            if monotonic() >= save_time:
                save_answers()
                save_time = monotonic() + _SAVE_INTERVAL_SECONDS
    except OutOfBudgetError as error:
        return LearningResult(
            method=LearningMethod.QUERIES,
            membership_queries=len(session.teacher_answers),
            stop_reason=str(error),
        )
    finally:
        save_answers()
    return session.build_result(finished=True)


def _answer_question(
    session: LearningSession,
    question: Question,
    is_member: MembershipFunction,
    budget: Budget,
    save_time: float,
) -> None:
    """Record answers to `question`, up to the first one after the monotonic time `save_time`."""
    answers: dict[Skeleton, bool] = {}
    try:
        for skeleton in question.skeletons:
            budget.raise_if_expired()
            answer = is_member(skeleton)
            if answer not in (True, False):
                raise SkeletaError(
                    f"the teacher returned {answer!r} for `{format_bracketing(skeleton)}`: "
                    "it must return True or False"
                )
            answers[skeleton] = bool(answer)
            if monotonic() >= save_time:
                break
    finally:
        if answers:
            session.record_answers(question.kind.value, answers)
