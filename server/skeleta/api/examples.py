"""The API function that learns a grammar from bracketed examples."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path

from skeleta.api.inputs import emit_warnings
from skeleta.api.nltk_objects import NltkTree
from skeleta.automata import Skeleton
from skeleta.budget import DEFAULT_BUDGET_SECONDS, Budget
from skeleta.errors import SkeletaError
from skeleta.gc_tuning import raise_gc_threshold
from skeleta.learning import LearningResult, LearningSession, format_bracketing, read_examples
from skeleta.learning.examples.driver import learn_with_teacher, learn_without_teacher
from skeleta.workspace.answer_file import AnswerFile
from skeleta.workspace.encoding import read_file


@raise_gc_threshold()
def learn_from_examples(
    examples: str | PathLike[str] | Iterable[str | Skeleton],
    teacher: Callable[[Skeleton], bool] | None = None,
    *,
    answers: str | PathLike[str] | None = None,
    labels: bool | None = None,
    budget: float = DEFAULT_BUDGET_SECONDS,
) -> LearningResult:
    """Learn a grammar from bracketed sentences, such as `((the owl) hoots)`.

    Without `teacher`, the result is a generalization. With one, it is exact if the examples use
    every rule of the teacher's deterministic grammar.

    Args:
        examples: Text with brackets, a path, or a list of bracketed sentences or skeletons.
        teacher: Returns whether a skeleton is in the language. It gets no skeleton twice.
            `skeleta.learning.format_bracketing` converts a skeleton to text.
        answers: A file that keeps the answers of `teacher`, also if it raises an exception. A later
            call continues from them.
        labels: Whether the first word in each pair of brackets is a label, which suggests a name.
            By default that is detected.
        budget: The time limit in seconds, including the time of `teacher`.

    Returns:
        The learned `grammar`, which is None if the budget ran out, with `states` and the number of
        answers in `membership_queries`.

    Raises:
        SkeletaError: The examples or the answers file are invalid, or `teacher` returned something
            other than True or False.

    Example:
        >>> result = skeleta.learn_from_examples(["(a b)", "(a (a b) b)"])
        >>> print(*result.grammar.rules, sep="; ")
        S -> 'a' 'b'; S -> 'a' S 'b'
    """
    example_set = read_examples(_load_text(examples), labels)
    emit_warnings(example_set.notes)
    if example_set.may_have_labels:
        emit_warnings(
            ["the examples are read as unlabeled: pass `labels=True` if they have labels"]
        )
    if teacher is None:
        if answers is not None:
            raise SkeletaError("`answers` needs a `teacher`")
        return learn_without_teacher(example_set, Budget(budget))
    answer_file = AnswerFile(None if answers is None else Path(answers))
    session = LearningSession(example_set, answer_file.log)
    return learn_with_teacher(session, teacher, Budget(budget), answer_file.save_log)


def _load_text(examples: str | PathLike[str] | Iterable[str | Skeleton]) -> str:
    if isinstance(examples, str) and ("\n" in examples or examples.lstrip()[:1] in "(["):
        return examples
    if isinstance(examples, str | PathLike):
        return read_file(Path(examples), None).text
    if isinstance(examples, NltkTree):  # It is also a list, of its children.
        return str(examples)
    return "\n".join(
        format_bracketing(example) if isinstance(example, Skeleton) else str(example)
        for example in examples
    )
