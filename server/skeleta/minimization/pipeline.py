"""The order of the passes: cheap ones, the learner, then expensive ones, with bounds in between."""

from collections.abc import Iterator, Sequence

from skeleta.budget import Budget
from skeleta.grammar.edit import EditCapability
from skeleta.learning import GrammarTeacher, LearningResult, learn_automaton
from skeleta.minimization.bounds import compute_lower_bound
from skeleta.minimization.passes.candidate_filter import AntichainSamples
from skeleta.minimization.passes.catalog import Level, PassCatalog
from skeleta.minimization.passes.factoring_selection import MAX_EXHAUSTIVE_RULE_COUNT
from skeleta.minimization.passes.runner import (
    Pass,
    iter_verified_results,
    run_once,
    run_to_fixpoint,
)
from skeleta.minimization.scope import Scope
from skeleta.minimization.state import MinimizationState
from skeleta.minimization.verification.equivalence import is_equivalence_affordable
from skeleta.minimization.verification.structural_ambiguity import find_introduced_overlap

_LOWER_BOUND_BUDGET_SHARE = 0.5
_LEARNER_BUDGET_SHARE = 0.8


class MinimizationPipeline:
    """An anytime search for the smallest grammar within a scope.

    Fewer nonterminals take priority over fewer rules, but the result never has more rules than
    merging and pruning alone leave.

    Attributes:
        best_state: The smallest verified state so far.
        lower_bound: The highest proved bound on the nonterminals of the full grammar.
        learning_result: The outcome of the learner's run.
    """

    def __init__(
        self, scope: Scope, capabilities: EditCapability, budget: Budget, level: Level = "all"
    ) -> None:
        self.best_state = scope.initial_state
        self.lower_bound = 0
        self.learning_result = LearningResult(
            finished=False, states=0, membership_queries=0, equivalence_queries=0
        )
        self._has_timed_out_stage = False
        self._scope = scope
        self._budget = budget
        self._catalog = PassCatalog(self.best_state.grammar.is_weighted, capabilities, level)
        self._merges = self._catalog.list_bisimulation_merges()
        self._prunes = self._catalog.list_simulation_prunes()
        self._cheap_passes = [*self._merges, *self._prunes]

    @property
    def is_timed_out(self) -> bool:
        """Whether the budget, or its share for the learner or a bound, expired during the run."""
        return self._has_timed_out_stage or self._budget.is_expired

    def iter_checkpoints(self) -> Iterator[None]:
        """Run to the end, and yield before each slow phase so that the caller can report."""
        if is_equivalence_affordable(self.best_state):
            return self._minimize_small_grammar()
        return self._minimize_large_grammar()

    def _minimize_small_grammar(self) -> Iterator[None]:
        """Merge first, because merges are the easiest steps to review. Then run every pass."""
        self._run_to_fixpoint(self._cheap_passes)
        if self.best_state.history:
            # One kind of merge can prevent the other, so try the opposite order too.
            passes = [*reversed(self._merges), *self._prunes]
            alternative = run_to_fixpoint(self._scope.initial_state, passes, self._budget)
            if alternative.grammar.size < self.best_state.grammar.size:
                self.best_state = alternative
        self._update_lower_bound()
        yield

        merged_state = self.best_state
        if teacher := self._run_learner():
            self._apply_learned_automaton(teacher)
        self._run_local_search(may_add_ambiguity=True)
        if self.best_state is not merged_state:
            self._update_lower_bound()
            self._avoid_structural_ambiguity(merged_state)

    def _minimize_large_grammar(self) -> Iterator[None]:
        """Report the first merges at once. Then run the passes in order of gain per second."""
        self._run_once(self._merges)
        if self.best_state.history:
            yield
        self._run_to_fixpoint(self._merges[::-1])
        factorings = self._catalog.list_factorings(len(self.best_state.grammar.rules))
        self._run_each_once([*factorings, *factorings])
        samples = self._update_lower_bound()
        yield

        self._run_learner()
        if (automaton := self.learning_result.automaton) and not self._is_proved_minimal():
            self._run_once(self._catalog.list_congruence_merges(automaton, samples))
            yield
        del samples  # This large table is not required by the remaining passes.

        while True:
            self._run_to_fixpoint(factorings)
            factored_state = self.best_state
            self._run_each_once(self._cheap_passes[::-1])
            if self.best_state is factored_state:
                return

    def _run_learner(self) -> GrammarTeacher | None:
        """Learn the automaton of `best_state`, and return the teacher if the learner ran."""
        # No pass that uses the automaton preserves weights.
        if not self.best_state.roots or self._catalog.is_weighted:
            self.learning_result = self.learning_result._replace(finished=True)
            return None
        if self._budget.is_expired:
            return None
        teacher = GrammarTeacher(self.best_state.grammar, self.best_state.roots)
        budget = self._budget.allocate_share(_LEARNER_BUDGET_SHARE)
        self.learning_result = learn_automaton(teacher, budget)
        self._has_timed_out_stage |= budget.is_expired and not self.learning_result.finished
        return teacher

    def _apply_learned_automaton(self, teacher: GrammarTeacher) -> None:
        """Merge by congruence and delete rules. Take the learned grammar if it is still smaller."""
        automaton = self.learning_result.automaton
        if automaton is None:
            return
        learned_state = self.best_state
        passes = self._catalog.list_rule_deletions()
        if not self._is_proved_minimal():
            passes = [
                *self._catalog.list_congruence_merges(automaton),
                *self._cheap_passes,
                *passes,
            ]
        self._run_to_fixpoint(passes)
        replacements = self._catalog.list_learned_replacements(
            teacher, self.learning_result, self.best_state.grammar.size
        )
        results = iter_verified_results(learned_state, replacements, self._budget)
        self.best_state = next(results, self.best_state)

    def _run_local_search(self, *, may_add_ambiguity: bool) -> None:
        """Alternate factoring and sideways moves until neither reduces the size.

        Nonterminal elimination can give a skeleton a second parse tree, so it runs only if
        `may_add_ambiguity`.
        """
        catalog = self._catalog
        max_rule_count = len(self.best_state.grammar.rules)
        sideways_passes = catalog.list_sideways_moves()
        if may_add_ambiguity:
            sideways_passes = [*catalog.list_nonterminal_eliminations(), *sideways_passes]
        rule_reducing_passes = [*catalog.list_factorings(), *self._cheap_passes]
        nonterminal_reducing_passes = [
            *catalog.list_factorings(max_rule_count),
            *self._cheap_passes,
        ]

        previous_state = self.best_state
        self._run_to_fixpoint(rule_reducing_passes)
        while True:
            if not self._is_proved_minimal():
                self._run_to_fixpoint(nonterminal_reducing_passes)
            if self._should_try_sideways_moves():
                self._try_sideways_moves(
                    sideways_passes, nonterminal_reducing_passes, max_rule_count
                )
            if self.best_state is previous_state:
                return
            self._run_to_fixpoint([*catalog.list_rule_deletions(), *rule_reducing_passes])
            previous_state = self.best_state

    def _should_try_sideways_moves(self) -> bool:
        """Once the nonterminals are minimal, only a very small changed grammar repays the cost."""
        if not self._is_proved_minimal():
            return True
        rule_count = len(self.best_state.grammar.rules)
        return bool(self.best_state.history) and rule_count <= MAX_EXHAUSTIVE_RULE_COUNT

    def _try_sideways_moves(
        self, sideways_passes: Sequence[Pass], reducing_passes: Sequence[Pass], max_rule_count: int
    ) -> None:
        """Accept the first smaller state that one sideways move and `reducing_passes` reach."""
        for neighbor in iter_verified_results(self.best_state, sideways_passes, self._budget):
            candidate = run_to_fixpoint(neighbor, reducing_passes, self._budget)
            size = candidate.grammar.size
            if size < self.best_state.grammar.size and size.rules <= max_rule_count:
                self.best_state = candidate
                return

    def _avoid_structural_ambiguity(self, merged_state: MinimizationState) -> None:
        """If a skeleton has gained a second parse tree, search again from `merged_state`.

        The new result is used if it has no more nonterminals than the ambiguous one.
        """
        ambiguous_state = self.best_state
        if not find_introduced_overlap(merged_state.grammar, ambiguous_state.grammar, self._budget):
            return
        self.best_state = merged_state
        self._run_local_search(may_add_ambiguity=False)
        if self.best_state.grammar.size.nonterminals > ambiguous_state.grammar.size.nonterminals:
            self.best_state = ambiguous_state

    def _update_lower_bound(self) -> AntichainSamples | None:
        """Raise `lower_bound`, and return the samples of the full grammar if it computed any."""
        if self._is_proved_minimal() or (self.lower_bound and self._budget.is_expired):
            return None
        grammar = self._scope.build_full_grammar(self.best_state)
        roots = self._scope.list_full_roots(self.best_state)
        budget = self._budget.allocate_share(_LOWER_BOUND_BUDGET_SHARE)
        bound, samples = compute_lower_bound(grammar, roots, budget)
        self.lower_bound = max(self.lower_bound, bound)
        self._has_timed_out_stage |= budget.is_expired
        return samples

    def _is_proved_minimal(self) -> bool:
        return self.lower_bound == len(self._scope.build_full_grammar(self.best_state).nonterminals)

    def _run_once(self, passes: Sequence[Pass]) -> None:
        self.best_state = run_once(self.best_state, passes, self._budget)

    def _run_each_once(self, passes: Sequence[Pass]) -> None:
        for minimization_pass in passes:
            self._run_once([minimization_pass])

    def _run_to_fixpoint(self, passes: Sequence[Pass]) -> None:
        self.best_state = run_to_fixpoint(self.best_state, passes, self._budget)
