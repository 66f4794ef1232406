"""The partition that a refinement by signatures maintains."""

from collections import defaultdict
from collections.abc import Hashable, Iterable


class RefinablePartition[T]:
    """A partition of `members`, initially one block. A block retains its id when members leave it.

    Attributes:
        block_ids: The block of each member, in the order of `members`.
    """

    def __init__(self, members: Iterable[T]) -> None:
        self.block_ids: dict[T, int] = dict.fromkeys(members, 0)
        self._sizes = [len(self.block_ids)]

    def is_singleton(self, member: T) -> bool:
        return self._sizes[self.block_ids[member]] == 1

    def split_blocks(self, signatures: Iterable[tuple[T, Hashable]]) -> list[T]:
        """Separate the given members by signature, and from all others. Return those that move.

        `signatures` is exhausted before any member moves.
        """
        groups_by_block: defaultdict[int, defaultdict[Hashable, list[T]]]
        groups_by_block = defaultdict(lambda: defaultdict(list))
        for member, signature in signatures:
            groups_by_block[self.block_ids[member]][signature].append(member)
        moved_members = []
        for block_id, groups_by_signature in groups_by_block.items():
            groups = sorted(groups_by_signature.values(), key=len)
            if sum(map(len, groups)) == self._sizes[block_id]:
                groups.pop()  # Every member has a signature, so the largest group stays.
            for group in groups:
                self.block_ids.update(dict.fromkeys(group, len(self._sizes)))
                self._sizes[block_id] -= len(group)
                self._sizes.append(len(group))
                moved_members += group
        return moved_members
