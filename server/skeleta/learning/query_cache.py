"""Ask a teacher each membership query only once."""

from skeleta.automata.skeleton import Skeleton
from skeleta.learning.protocol import Teacher


class QueryCache:
    """Stores the answers of `teacher.member`."""

    def __init__(self, teacher: Teacher) -> None:
        self._teacher = teacher
        self._answers: dict[Skeleton, bool] = {}

    @property
    def query_count(self) -> int:
        """The number of calls of `teacher.member`, which is the number of distinct skeletons."""
        return len(self._answers)

    def is_member(self, skeleton: Skeleton) -> bool:
        """Return the teacher's answer for `skeleton`."""
        answer = self._answers.get(skeleton)
        if answer is None:
            answer = self._answers[skeleton] = bool(self._teacher.member(skeleton))
        return answer
