"""A teacher's answers in order, and the versioned JSON file that stores them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import msgspec

from skeleta.automata.skeleton import Skeleton
from skeleta.errors import SkeletaError
from skeleta.learning.examples.bracketing import format_bracketing, parse_bracketing

ANSWER_FILE_VERSION = 1

type StepKind = Literal["gap", "sentences", "review", "conflict", "example"]
"""The `QuestionKind` that a step answers, or `example` for a skeleton that the teacher gave."""


class Step(NamedTuple):
    """The answers to one question. Undo removes one step."""

    kind: StepKind
    answers: Mapping[Skeleton, bool]


class _Header(msgspec.Struct):
    version: int


class _StoredStep(msgspec.Struct):
    kind: StepKind
    answers: dict[str, bool]


class _AnswerFile(_Header):
    steps: list[_StoredStep]
    names: dict[str, str] = {}
    start: str | None = None


@dataclass
class AnswerLog:
    """Everything that a teacher has said. With the examples, it determines a session.

    Attributes:
        steps: The answers. A later one replaces an earlier one for the same skeleton.
        names: The names of nonterminals, each under a subtree that the nonterminal derives.
        start: The name of the start symbol, if the teacher chose one.
    """

    steps: list[Step] = field(default_factory=list)
    names: dict[Skeleton, str] = field(default_factory=dict)
    start: str | None = None


def parse_answer_log(text: str) -> AnswerLog:
    """Read the content of an answers file. Blank text has no answers.

    Raises:
        SkeletaError: `text` is not an answers file of a supported version.
    """
    if not text.strip():
        return AnswerLog()
    try:
        version = msgspec.json.decode(text, type=_Header).version
        if version != ANSWER_FILE_VERSION:
            raise SkeletaError(
                f"the answers have version {version}, and this skeleta reads version "
                f"{ANSWER_FILE_VERSION}: upgrade skeleta, or use another answers file"
            )
        file = msgspec.json.decode(text, type=_AnswerFile)
    except (msgspec.DecodeError, RecursionError) as error:
        raise SkeletaError(f"this is not an answers file of `skeleta learn`: {error}") from None
    steps = [Step(step.kind, _parse_keys(step.answers)) for step in file.steps]
    return AnswerLog(steps, _parse_keys(file.names), file.start)


def format_answer_log(log: AnswerLog) -> str:
    """Return the content of an answers file, with one answer per line."""
    steps = [_StoredStep(step.kind, _format_keys(step.answers)) for step in log.steps]
    file = _AnswerFile(ANSWER_FILE_VERSION, steps, _format_keys(log.names), log.start)
    return msgspec.json.format(msgspec.json.encode(file)).decode() + "\n"


def _parse_keys[T](values: Mapping[str, T]) -> dict[Skeleton, T]:
    parsed_values = {}
    for bracketing, value in values.items():
        try:
            parsed_values[parse_bracketing(bracketing)] = value
        except SkeletaError as error:
            raise SkeletaError(f"the stored sentence {bracketing!r} is invalid: {error}") from None
    return parsed_values


def _format_keys[T](values: Mapping[Skeleton, T]) -> dict[str, T]:
    return {format_bracketing(skeleton): value for skeleton, value in values.items()}
