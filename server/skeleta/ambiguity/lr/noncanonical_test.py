"""The noncanonical unambiguity test (Schmitz 2007), with an adjustable precision.

The stacks of the product parser are truncated to a fixed depth. That leaves finitely many
configurations, which include the image of every real one. If none of them can have equal stacks,
the grammar is unambiguous.
"""

from collections.abc import Sequence

from skeleta.ambiguity.lr.product_parser import Configuration, ProductParser
from skeleta.ambiguity.scheduler import CostGenerator, MemoryLimitError
from skeleta.lr.lalr import Conflict

_MAX_CONFIGURATIONS = 150_000


def run_noncanonical_test(
    parser: ProductParser, depth: int, conflicts: Sequence[Conflict] = ()
) -> CostGenerator[bool]:
    """Return True if stacks of at most `depth` states suffice to prove the grammar unambiguous.

    With `conflicts`, the proof is only that no two parse trees first differ at one of those.

    Raises:
        MemoryLimitError: Too many configurations are reachable.
    """
    visited: set[tuple[Configuration, bool]] = set()
    conflicts = conflicts or parser.automaton.conflicts
    pending = [(parser.iter_initial_moves(conflict), True) for conflict in conflicts]
    while pending:
        moves, has_common_base = pending.pop()
        for _, configuration in moves:
            first_stack, second_stack, lookahead, shared_count, forbidden_reduction = configuration
            if has_common_base:
                can_be_equal = first_stack == second_stack
            else:
                suffix_length = min(len(first_stack), len(second_stack))
                can_be_equal = first_stack[-suffix_length:] == second_stack[-suffix_length:]
            if can_be_equal:
                return False

            first_suffix, second_suffix = first_stack[-depth:], second_stack[-depth:]
            truncated = first_suffix, second_suffix, lookahead, shared_count, forbidden_reduction
            keeps_base = (
                has_common_base and len(first_stack) <= depth and len(second_stack) <= depth
            )
            if (truncated, keeps_base) not in visited:
                visited.add((truncated, keeps_base))
                next_moves = parser.iter_moves(truncated, has_common_base=keeps_base)
                pending.append((next_moves, keeps_base))
            if len(visited) > _MAX_CONFIGURATIONS:
                raise MemoryLimitError
            yield 5 + len(first_stack) + len(second_stack)
        yield 5
    return True
