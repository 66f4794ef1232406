"""Which passes are available, given the level, the weights and the capabilities of the editor."""

from collections.abc import Iterable
from functools import partial
from typing import Literal, NamedTuple

from skeleta.automata import TreeAutomaton
from skeleta.grammar import Size
from skeleta.grammar.edit import EditCapability
from skeleta.learning import GrammarTeacher, LearningResult
from skeleta.minimization.changes import FactoringDirection
from skeleta.minimization.passes.bisimulation_merge import (
    merge_backward_bisimilar,
    merge_forward_bisimilar,
)
from skeleta.minimization.passes.candidate_filter import AntichainSamples
from skeleta.minimization.passes.congruence_merge import merge_by_congruence
from skeleta.minimization.passes.factoring_selection import factor_greedily, iter_sideways_moves
from skeleta.minimization.passes.learned_grammar import replace_with_learned_grammar
from skeleta.minimization.passes.runner import Pass
from skeleta.minimization.passes.simulation_prune import (
    prune_by_downward_simulation,
    prune_by_upward_simulation,
)
from skeleta.minimization.passes.speculative import (
    iter_nonterminal_eliminations,
    iter_rule_deletions,
)

type Level = Literal["duplicates", "all"]
"""`duplicates` allows only the steps of the kinds `duplicate` and `subsumed`."""

_DELETE = EditCapability.DELETE_RULE
_MERGE = EditCapability.DELETE_RULE | EditCapability.RENAME
_REWEIGHT = EditCapability.REPLACE_RULE | EditCapability.SET_WEIGHT
_RESTRUCTURE = EditCapability.DELETE_RULE | EditCapability.ADD_RULE | EditCapability.REPLACE_RULE


class PassCatalog(NamedTuple):
    """Lists the passes of each family. The list is empty if the family is not applicable."""

    is_weighted: bool
    capabilities: EditCapability = EditCapability.ALL
    level: Level = "all"

    def list_bisimulation_merges(self) -> list[Pass]:
        passes = [merge_backward_bisimilar]
        if self.level == "all":
            passes.append(merge_forward_bisimilar)
        return self._filter_passes(passes, _MERGE, preserves_weights=True)

    def list_simulation_prunes(self) -> list[Pass]:
        passes = [prune_by_downward_simulation, prune_by_upward_simulation]
        return self._filter_passes(passes, _DELETE, preserves_weights=False)

    def list_factorings(self, max_rule_count: int = 0) -> list[Pass]:
        """List the passes that may add rules, up to `max_rule_count`, to remove a nonterminal."""
        passes = [
            partial(factor_greedily, direction=direction, max_rule_count=max_rule_count)
            for direction in FactoringDirection
        ]
        return self._filter_passes(passes, _RESTRUCTURE, preserves_weights=True)

    def list_sideways_moves(self) -> list[Pass]:
        passes = [
            partial(iter_sideways_moves, direction=direction) for direction in FactoringDirection
        ]
        return self._filter_passes(passes, _RESTRUCTURE, preserves_weights=True)

    def list_rule_deletions(self) -> list[Pass]:
        return self._filter_passes([iter_rule_deletions], _DELETE, preserves_weights=False)

    def list_nonterminal_eliminations(self) -> list[Pass]:
        passes = [iter_nonterminal_eliminations]
        return self._filter_passes(passes, _RESTRUCTURE, preserves_weights=False)

    def list_congruence_merges(
        self, automaton: TreeAutomaton, samples: AntichainSamples | None = None
    ) -> list[Pass]:
        merge = partial(merge_by_congruence, automaton=automaton, samples=samples)
        passes = [merge] if self.level == "all" else []
        return self._filter_passes(passes, _MERGE, preserves_weights=False)

    def list_learned_replacements(
        self, teacher: GrammarTeacher, learning_result: LearningResult, best_size: Size
    ) -> list[Pass]:
        replacement = partial(
            replace_with_learned_grammar,
            teacher=teacher,
            learning_result=learning_result,
            best_size=best_size,
        )
        return self._filter_passes([replacement], _RESTRUCTURE, preserves_weights=False)

    def _filter_passes(
        self, passes: Iterable[Pass], required: EditCapability, *, preserves_weights: bool
    ) -> list[Pass]:
        if required == _RESTRUCTURE and self.level != "all":
            return []
        if self.is_weighted:
            if not preserves_weights:
                return []
            required |= _REWEIGHT
        return list(passes) if required in self.capabilities else []
