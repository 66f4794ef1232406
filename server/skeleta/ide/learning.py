"""One step of learning a grammar from examples. The client stores the answers between steps."""

from collections.abc import Iterator
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.errors import SkeletaError
from skeleta.ide.learning_actions import (
    AddExample,
    AnswerQuestion,
    CorrectAnswers,
    LearningAction,
    RenameNonterminal,
    UndoStep,
)
from skeleta.learning import (
    LearningSession,
    format_answer_log,
    parse_answer_log,
    parse_bracketing,
    read_examples,
)
from skeleta.render.learning import (
    Choice,
    Screen,
    build_screen,
    format_session_grammar,
    list_answer_choices,
)


class LearningState(NamedTuple):
    """A session after an action.

    Attributes:
        answers: The content of the answers file.
        grammar: The text of the current grammar.
        nonterminals: Its nonterminals.
        screen: The next question, or `None` if the session is complete.
        history: All answers so far.
        step_count: The number of steps that can be undone.
    """

    answers: str
    grammar: str
    nonterminals: list[str]
    screen: Screen | None
    history: list[Choice]
    step_count: int


def iter_learning_state(
    examples: str, answers: str, action: LearningAction | None, budget: Budget
) -> Iterator[LearningState]:
    """Resume the session for `examples` and `answers`, apply `action`, and yield the new state.

    Raises:
        SkeletaError: `examples`, `answers` or `action` is invalid.
    """
    log = parse_answer_log(answers)
    session = LearningSession(read_examples(examples), log, is_interactive=True)
    question = session.find_question(budget)
    match action:
        case AnswerQuestion(ticked=ticked):
            if question is None:
                raise SkeletaError("there is no open question to answer")
            session.answer_question(question, ticked)
        case CorrectAnswers(ticked=ticked):
            changes = {
                skeleton: not answer
                for index, (skeleton, answer) in enumerate(session.teacher_answers.items())
                if (index in ticked) != answer
            }
            if changes:
                session.correct_answers(changes)
        case AddExample(bracketing=bracketing):
            session.add_example(parse_bracketing(bracketing))
        case RenameNonterminal(old_name=old_name, new_name=new_name):
            session.rename_nonterminal(old_name, new_name)
        case UndoStep():
            session.undo_step()
    question = session.find_question(budget)
    result = session.build_result(finished=question is None)
    assert result.grammar is not None
    yield LearningState(
        answers=format_answer_log(log),
        grammar=format_session_grammar(session, result),
        nonterminals=list(result.grammar.nonterminals),
        screen=question and build_screen(session, question),
        history=list_answer_choices(session.teacher_answers),
        step_count=len(log.steps),
    )
