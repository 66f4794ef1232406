"""The terminal dialog of `skeleta learn --interactive`. It writes to standard error only."""

import re
import sys
from collections.abc import Callable, Sequence

from skeleta.budget import Budget
from skeleta.cli.output.streams import print_note
from skeleta.errors import OutOfBudgetError, SkeletaError
from skeleta.learning import LearningResult, LearningSession, parse_bracketing
from skeleta.learning.examples.question import Question, QuestionKind
from skeleta.render.learning import Choice, build_screen, list_answer_choices
from skeleta.syntax import write

_HELP = """\
Answer with numbers such as `1 3-5`, or with `all` or `none`. The other commands are:
  undo               Take back the last answer
  add (SENTENCE)     Add a bracketed example
  reject (SENTENCE)  Rule out a bracketed sentence
  grammar            Show the current grammar
  name OLD NEW       Rename a nonterminal
  answers            List all answers
  change NUMBERS     Reverse the answers with these numbers in that list
  stop               Print the current grammar and exit"""

_NUMBER_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_MAX_WORDS_COLUMN_WIDTH = 40


def run_dialog(
    session: LearningSession, budget_seconds: float, save_answers: Callable[[], object]
) -> LearningResult:
    """Ask the questions of `session` until it is complete or the person stops.

    Args:
        session: An interactive session.
        budget_seconds: The time limit for finding each question.
        save_answers: Called after each command.
    """
    print_note(_HELP)
    try:
        while question := session.find_question(Budget(budget_seconds)):
            _print_question(session, question)
            while not _run_next_command(session, question):
                pass
            save_answers()
    except EOFError, KeyboardInterrupt:
        print_note("")
        return session.build_result(finished=False)
    except OutOfBudgetError as error:
        return session.build_result(finished=False, stop_reason=str(error))
    return session.build_result(finished=True)


def _print_question(session: LearningSession, question: Question) -> None:
    screen = build_screen(session, question)
    print_note("")
    if question.kind is QuestionKind.REVIEW:
        _print_grammar(session)
    print_note(screen.title)
    for line in screen.details:
        print_note(f"  {line}")
    _print_choices(screen.choices)


def _print_grammar(session: LearningSession) -> None:
    print_note(write(session.build_grammar().grammar))


def _print_choices(choices: Sequence[Choice]) -> None:
    width = min(max((len(choice.words) for choice in choices), default=0), _MAX_WORDS_COLUMN_WIDTH)
    for number, choice in enumerate(choices, 1):
        note = f"  [{choice.note}]" if choice.note else ""
        bracketing = "" if choice.bracketing == choice.words else choice.bracketing
        print_note(f"{number:4}. {choice.words:{width}}  {bracketing}{note}".rstrip())


def _run_next_command(session: LearningSession, question: Question) -> bool:
    """Read and run one command. Return whether it changed `session`.

    Raises:
        EOFError: The input ended, or the command is `stop`.
    """
    is_review = question.kind is QuestionKind.REVIEW
    prompt = "Wrong ones (Enter for none)" if is_review else "Right ones (Enter for none)"
    print(f"{prompt}: ", end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    command, _, argument = line.strip().partition(" ")
    if not line or command == "stop":
        raise EOFError
    answers = session.teacher_answers
    try:
        match command, argument.split():
            case (("help" | "?"), []):
                print_note(_HELP)
                return False
            case "grammar", []:
                _print_grammar(session)
                return False
            case "answers", []:
                _print_choices(list_answer_choices(answers))
                return False
            case "undo", []:
                session.undo_step()
            case (("add" | "reject"), _):
                session.add_example(parse_bracketing(argument), is_accepted=command == "add")
            case "name", [old_name, new_name]:
                session.rename_nonterminal(old_name, new_name)
            case "change", [_, *_]:
                skeletons = list(answers)
                changed = [skeletons[index] for index in _parse_indices(argument, len(answers))]
                session.correct_answers({skeleton: not answers[skeleton] for skeleton in changed})
            case _:
                indices = set(_parse_indices(line, len(question.skeletons)))
                if is_review:
                    indices = set(range(len(question.skeletons))) - indices
                session.answer_question(question, indices)
    except SkeletaError as error:
        print_note(f"Not accepted: {error}.")
        return False
    return True


def _parse_indices(text: str, count: int) -> list[int]:
    """Return the indices for numbers and ranges between 1 and `count`, `all` or `none`."""
    indices: list[int] = []
    for item in text.lower().replace(",", " ").split():
        if item in ("all", "none"):
            indices += range(count if item == "all" else 0)
        elif number_range := _NUMBER_RANGE.fullmatch(item):
            first, last = int(number_range[1]), int(number_range[2] or number_range[1])
            if not 1 <= first <= last <= count:
                raise SkeletaError(f"`{item}` is not within the numbers 1 to {count}")
            indices += range(first - 1, last)
        else:
            raise SkeletaError(f"`{item}` is not a number or a complete command: type `help`")
    return indices
