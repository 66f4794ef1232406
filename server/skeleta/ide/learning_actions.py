"""What a person can do while teaching a grammar. In JSON, the field `type` selects the action."""

import msgspec


class AnswerQuestion(msgspec.Struct, tag="answer"):
    """Accept the choices of the open question at the indices `ticked`, and reject the others."""

    ticked: frozenset[int]


class CorrectAnswers(msgspec.Struct, tag="correct"):
    """Accept the earlier answers at the indices `ticked`, and reject the others."""

    ticked: frozenset[int]


class AddExample(msgspec.Struct, tag="add"):
    """Accept one bracketed sentence."""

    bracketing: str


class RenameNonterminal(msgspec.Struct, tag="rename", rename="camel"):
    """Rename a nonterminal of the current grammar."""

    old_name: str
    new_name: str


class UndoStep(msgspec.Struct, tag="undo"):
    """Take back the last answer, correction or added example."""


type LearningAction = AnswerQuestion | CorrectAnswers | AddExample | RenameNonterminal | UndoStep
