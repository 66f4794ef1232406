"""The text of a session that learns from examples: its questions, its summary and its grammar."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from skeleta.automata.skeleton import HOLE, Skeleton, Subtree, convert_to_tree
from skeleta.corpus.sentences import format_sentence_line
from skeleta.grammar import Grammar, Terminal
from skeleta.learning import LearningMethod, LearningResult
from skeleta.learning.examples.bracketing import format_bracketing
from skeleta.learning.examples.question import Question, QuestionKind
from skeleta.learning.examples.session import LearningSession
from skeleta.syntax import write
from skeleta.text.messages import format_count

_GAP = Terminal("___")
_CONTRADICTED_NOTE = "accepted and rejected"


class Choice(NamedTuple):
    """A phrase or sentence that the teacher can tick.

    Attributes:
        words: Its words.
        bracketing: Its structure.
        is_ticked: Whether it is ticked initially.
        note: The earlier answer, if there is one.
    """

    words: str
    bracketing: str
    is_ticked: bool = False
    note: str = ""


class Screen(NamedTuple):
    """A question for a person. `details` are lines that explain `title`."""

    kind: QuestionKind
    title: str
    details: list[str]
    choices: list[Choice]


def build_screen(session: LearningSession, question: Question) -> Screen:
    """Return the text for `question`, with one choice for each of its skeletons."""
    kind, skeletons = question.kind, question.skeletons
    evidence = [format_bracketing(skeleton) for skeleton in question.evidence]
    if kind is QuestionKind.CONFLICT:
        answers = {skeleton: session.answers[skeleton] for skeleton in skeletons}
        choices = [
            choice._replace(note=_CONTRADICTED_NOTE) if skeleton in session.contradicted else choice
            for skeleton, choice in zip(skeletons, list_answer_choices(answers), strict=True)
        ]
        details = [f"Your example: {bracketing}" for bracketing in evidence]
        return Screen(kind, "These answers conflict. Which sentences are right?", details, choices)
    if kind is QuestionKind.REVIEW:
        title = "The grammar generates these new sentences. Are they all right?"
        if not skeletons:
            title = "There is no new sentence to show. Is the grammar complete?"
        return Screen(kind, title, [], _list_choices(skeletons, is_ticked=True))
    if kind is QuestionKind.SENTENCES:
        return Screen(kind, "Which of these sentences are right?", [], _list_choices(skeletons))
    if question.context is HOLE:
        return Screen(kind, "Which of these are complete sentences?", [], _list_choices(skeletons))
    gap_sentence = question.context.plug(_GAP)
    details = [f"Structure: {format_bracketing(gap_sentence)}"]
    details += [f"As in:     {bracketing}" for bracketing in evidence]
    title = f"Which phrases fit the gap in “{_format_words(gap_sentence)}”?"
    return Screen(kind, title, details, _list_choices(question.subtrees))


def list_answer_choices(answers: Mapping[Skeleton, bool]) -> list[Choice]:
    """Return one choice for each of `answers`, ticked if it was accepted."""
    return [
        _build_choice(skeleton, is_ticked=answer)._replace(
            note="accepted" if answer else "rejected"
        )
        for skeleton, answer in answers.items()
    ]


def format_example_summary(result: LearningResult, example_count: int) -> str:
    """Return what is known about the grammar in `result`. That is never an equivalence."""
    examples = format_count(example_count, "example")
    answers = format_count(result.membership_queries, "answer")
    if result.grammar is None:
        progress = f" It had {answers}." if result.method is LearningMethod.QUERIES else ""
        return f"The learner did not finish: {result.stop_reason}.{progress}"
    if result.method is LearningMethod.GENERALIZATION:
        return f"This grammar is a generalization of {examples}. No teacher has checked it."
    agreement = f"agrees with {answers} and {examples}"
    if result.finished:
        return f"This grammar {agreement}."
    return f"This grammar is provisional: it {agreement}, and questions remain."


def format_learned_grammar(grammar: Grammar, examples: Iterable[Skeleton], summary: str) -> str:
    """Return a `.cfg` file with `summary` as a comment, and a test for each of `examples`."""
    sentences = (format_sentence_line(convert_to_tree(example).words()) for example in examples)
    tests = "".join(f"#> {sentence}\n" for sentence in dict.fromkeys(sentences))
    return f"# {summary}\n\n{tests}\n{write(grammar)}"


def format_session_grammar(session: LearningSession, result: LearningResult) -> str:
    """Return `format_learned_grammar` for a `result` of `session.build_result`."""
    assert result.grammar is not None
    summary = format_example_summary(result, len(session.examples))
    return format_learned_grammar(result.grammar, session.examples, summary)


def _list_choices(subtrees: Iterable[Subtree], *, is_ticked: bool = False) -> list[Choice]:
    return [_build_choice(subtree, is_ticked=is_ticked) for subtree in subtrees]


def _build_choice(subtree: Subtree, *, is_ticked: bool) -> Choice:
    return Choice(_format_words(subtree), format_bracketing(subtree), is_ticked)


def _format_words(subtree: Subtree) -> str:
    if isinstance(subtree, Terminal):
        return subtree.word
    return " ".join(convert_to_tree(subtree).words()) or "ε"
