"""The questions that a session asks. Each is a batch of structural membership queries."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from skeleta.automata.skeleton import HOLE, Context, Skeleton, Subtree


class QuestionKind(StrEnum):
    GAP = "gap"
    """Which subtrees fit into one context?"""

    SENTENCES = "sentences"
    """Which of these skeletons are in the language?"""

    REVIEW = "review"
    """The hypothesis generates these new skeletons. Are they all in the language?"""

    CONFLICT = "conflict"
    """The answers for these skeletons disagree. Which of them are in the language?"""


class Question(NamedTuple):
    """Skeletons that the teacher must accept or reject.

    Attributes:
        kind: The reason for the question.
        skeletons: The skeletons.
        context: For `GAP`, the context that all `skeletons` share.
        subtrees: For `GAP`, the subtree in the hole of each of `skeletons`.
        evidence: Accepted skeletons that explain the question: for `GAP` one with the same context,
            and for `CONFLICT` the examples that take part in the conflict.
    """

    kind: QuestionKind
    skeletons: Sequence[Skeleton]
    context: Context = HOLE
    subtrees: Sequence[Subtree] = ()
    evidence: Sequence[Skeleton] = ()
