"""The immutable state of a minimization, and the transformations that lead from one to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from skeleta.grammar import Grammar
from skeleta.grammar.cache import inherit_unchanged_values
from skeleta.grammar.transform.trim import trim_grammar
from skeleta.minimization.changes import Change, collect_renames
from skeleta.minimization.verification.certificates import Certificate, RootPair


class Transformation(NamedTuple):
    """A pass's proposal for the next `grammar`.

    Attributes:
        changes: What differs from the current grammar.
        certificate: A proof of equivalence. Without one, the equivalence is decided by search.
    """

    grammar: Grammar
    changes: tuple[Change, ...]
    certificate: Certificate | None = None


class Batch(NamedTuple):
    """The `changes` of one transformation, which all have one type, and the trimmed result."""

    changes: tuple[Change, ...]
    grammar: Grammar


@dataclass(frozen=True)
class MinimizationState:
    """A grammar without useless or duplicate rules, in which each root has its original skeletons.

    Attributes:
        roots: The current names of the nonterminals whose skeletons must be preserved.
        name_ranks: The order of preference among names. A merge retains the name of lowest rank.
        renames: The current name of each nonterminal that was the source of a merge.
        history: The changes so far, in batches. A batch may depend on the batches before it.
    """

    grammar: Grammar
    roots: tuple[str, ...]
    name_ranks: Mapping[str, int]
    renames: Mapping[str, str] = field(default_factory=dict)
    history: tuple[Batch, ...] = ()

    def get_name_rank(self, name: str) -> int:
        return self.name_ranks[name]

    def get_current_name(self, name: str) -> str:
        return self.renames.get(name, name)

    def pair_roots(self, successor: MinimizationState) -> list[RootPair]:
        """Pair each root with its name in `successor`, a later state of the same minimization."""
        return [(root, successor.get_current_name(root)) for root in self.roots]

    def apply_unverified(self, transformation: Transformation) -> MinimizationState:
        """Return the state after `transformation`, without the rules that it makes useless."""
        new_renames = collect_renames(transformation.changes)
        roots = tuple(dict.fromkeys(new_renames.get(root, root) for root in self.roots))
        inherit_unchanged_values(transformation.grammar, self.grammar)
        # A nonterminal that has lost all its rules is unproductive, and not a new leaf.
        grammar = trim_grammar(
            transformation.grammar,
            roots,
            undefined_as_leaves=True,
            excluded_leaves=self.grammar.rule_indices_by_lhs,
        )
        inherit_unchanged_values(grammar, transformation.grammar)
        # The copy has no cached tables, so those of `grammar` are freed together with its state.
        batch = Batch(transformation.changes, Grammar(grammar.start, grammar.rules))
        history = (*self.history, batch)
        renames = {old: new_renames.get(new, new) for old, new in self.renames.items()}
        return MinimizationState(grammar, roots, self.name_ranks, renames | new_renames, history)
