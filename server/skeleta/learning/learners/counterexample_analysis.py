"""Counterexample analysis: find one transition at which a hypothesis is wrong.

Parts of the counterexample are replaced by their representatives until the teacher's answer changes
(Rivest and Schapire 1993; for trees, Drewes and Högberg 2007). The search descends one path, so it
takes a few membership queries for each level, whatever the size of the skeleton.
"""

from collections.abc import Sequence
from typing import NamedTuple

from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.skeleton import (
    HOLE,
    Context,
    Leaf,
    PrefixContext,
    Skeleton,
    Subtree,
)
from skeleta.learning.learners.context_set import ContextSet
from skeleta.learning.protocol import BatchOracle


class Breakpoint(NamedTuple):
    """A context that separates a part of a counterexample from its representative.

    If `prefix` and `leaf` are both `None`, the part is a complete node.

    Attributes:
        context: The separating context.
        prefix: Set if the part is the representative of this prefix with one more child.
        leaf: Set if the part is this leaf.
    """

    context: Context
    prefix: int | None = None
    leaf: Leaf | None = None


def find_breakpoint(
    oracle: BatchOracle,
    context_set: ContextSet,
    hypothesis: TreeAutomaton,
    state_representatives: Sequence[Subtree],
    prefix_representatives: Sequence[Skeleton],
    counterexample: Skeleton,
    prefixes: dict[Skeleton, int | None],
) -> Breakpoint:
    """Locate an error of `hypothesis` in `counterexample`.

    Args:
        oracle: Answers the membership queries.
        context_set: Interns the contexts, so that the oracle can recognize a repeated query.
        hypothesis: An automaton that misclassifies `counterexample`.
        state_representatives: A subtree for each state of `hypothesis`.
        prefix_representatives: A partial node for each prefix of `hypothesis`.
        counterexample: The skeleton to analyze.
        prefixes: The prefix cache for runs of `hypothesis`.
    """
    is_member = not hypothesis.is_final(hypothesis.run(counterexample, prefixes))

    # Invariant: in `context`, the answer is `is_member` for `subtree` and not for its
    # representative. The dead state has no representative, and its answer is always "no".
    context = HOLE
    subtree: Subtree = counterexample

    def preserves_answer(replacement: Skeleton) -> bool:
        return replacement == subtree or oracle.accepts(context, replacement) == is_member

    while isinstance(subtree, Skeleton):
        if subtree.rank == 0:
            return Breakpoint(context)
        prefix = prefixes[subtree]
        if (
            not isinstance(context, PrefixContext)
            and prefix is not None
            and preserves_answer(prefix_representatives[prefix])
        ):
            return Breakpoint(context)

        child = subtree.last_child
        child_state = hypothesis.run(child, prefixes)
        source = prefixes[subtree.partial_node]
        if source is None or not preserves_answer(Skeleton(prefix_representatives[source], child)):
            context = context_set.intern_prefix_context(child, context)
            subtree = subtree.partial_node
            continue
        partial_node = prefix_representatives[source]
        if child_state is not None and preserves_answer(
            Skeleton(partial_node, state_representatives[child_state])
        ):
            return Breakpoint(context, prefix=source)
        context, subtree = context_set.intern_child_context(partial_node, context), child
    return Breakpoint(context, leaf=subtree)
