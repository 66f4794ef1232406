"""The API function that lists parser conflicts."""

from skeleta import conflicts
from skeleta.api.inputs import GrammarLike, load_valid_document
from skeleta.budget import DEFAULT_BUDGET_SECONDS, Budget
from skeleta.gc_tuning import raise_gc_threshold


@raise_gc_threshold()
def find_conflicts(
    grammar: GrammarLike, *, ll1: bool = False, budget: float = DEFAULT_BUDGET_SECONDS
) -> conflicts.ConflictReport:
    """List the LALR(1) conflicts that precedence does not resolve, each with an example input.

    Args:
        grammar: The grammar, in any notation.
        ll1: List the LL(1) conflicts instead.
        budget: The time limit in seconds. A twentieth of it is spent on deciding which conflicts
            are ambiguities.

    Returns:
        A `ConflictReport`, with `states`, `shift_reduce`, `reduce_reduce` and `conflicts`. Each
        conflict has `kind`, `token`, `rules`, `example` and `ambiguous`, or None if undecided.

    Raises:
        SkeletaError: The grammar has a syntax error or an undefined nonterminal, or no sentence.
        OutOfBudgetError: `budget` expired before the conflicts were counted.

    Example:
        >>> (conflict,) = skeleta.find_conflicts("E -> E '+' E | 'n'").conflicts
        >>> print(conflict.kind, conflict.token, conflict.example, conflict.ambiguous, sep=", ")
        shift/reduce, +, n + n + n, True
    """
    return conflicts.find_conflicts(load_valid_document(grammar), Budget(budget), ll1=ll1)
