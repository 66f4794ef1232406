"""The pass that checks merges against the minimal deterministic tree automaton.

The *cover* of a nonterminal is the set of states that its skeletons reach. A merge enlarges covers.
It is valid iff no skeleton then reaches the dead state and no root's cover grows. The pass does not
preserve weights.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain
from operator import or_
from typing import NamedTuple

from skeleta.automata.bitsets import iter_bits
from skeleta.automata.deterministic import TreeAutomaton
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Symbol
from skeleta.grammar.analysis.dependencies import build_dependency_graph, index_symbol_uses
from skeleta.grammar.graph import find_sccs
from skeleta.grammar.transform.rename import rename_rule
from skeleta.minimization.changes import Merge, MergeCriterion, collect_renames
from skeleta.minimization.passes.candidate_filter import AntichainSamples
from skeleta.minimization.passes.merging import list_merge_groups, propose_merges
from skeleta.minimization.state import MinimizationState, Transformation
from skeleta.minimization.verification.certificates import RootPair


def merge_by_congruence(
    state: MinimizationState,
    budget: Budget,
    *,
    automaton: TreeAutomaton,
    samples: AntichainSamples | None = None,
) -> list[Transformation]:
    """Merge the nonterminals with equal covers, and then each further pair that is valid.

    Args:
        samples: Existing samples of the full grammar of `state`. A merge that is valid in `state`
            is valid there, so they refute only invalid merges.
    """
    grammar = state.grammar
    if samples is None or not set(samples.grammar.rules).issuperset(grammar.rules):
        samples = AntichainSamples(grammar, state.roots, budget)
    evaluator = _NodeEvaluator(automaton, budget)
    solver = _CoverSolver(grammar, state.roots, evaluator, budget)
    original_covers = {name: solver.covers[name] for name in grammar.nonterminals}
    for target, *sources in list_merge_groups(state, original_covers):
        for source in sources:
            solver.try_merge(target, source)
    for first, second in _iter_candidate_pairs(state, samples, budget):
        solver.try_merge(first, second)

    merges = []
    for members in list_merge_groups(state, solver.representatives):
        criterion = MergeCriterion.CLOSED_UNDER_SUBSTITUTION
        if len({original_covers[name] for name in members}) == 1:
            criterion = MergeCriterion.SAME_STATES
        merges.append(Merge.from_members(members, criterion))
    certificate = _CoverCertificate(evaluator, original_covers, collect_renames(merges))
    return propose_merges(grammar, merges, certificate)


def _iter_candidate_pairs(
    state: MinimizationState, samples: AntichainSamples, budget: Budget
) -> Iterator[tuple[str, str]]:
    """Yield the pairs of nonterminals whose merge no sample refutes, in order of name rank."""

    def is_substitution_refuted(name: str, substitute: str) -> bool:
        subtrees = samples.subtrees[substitute]
        return any(samples.has_rejecting_context(name, subtree) for subtree in subtrees)

    for name in sorted(state.grammar.nonterminals, key=state.get_name_rank):
        budget.raise_if_expired()
        substitutes = samples.find_substitutes(samples.subtrees[name][0], samples.contexts[name][0])
        for other in sorted(
            state.grammar.rule_indices_by_lhs.keys() & substitutes, key=state.get_name_rank
        ):
            if (
                state.name_ranks[other] > state.name_ranks[name]
                and not is_substitution_refuted(name, other)
                and not is_substitution_refuted(other, name)
            ):
                yield name, other


class _NodeEvaluator:
    """The transition function of `automaton` on sets of states, memoized."""

    def __init__(self, automaton: TreeAutomaton, budget: Budget) -> None:
        self.automaton = automaton
        self._budget = budget
        self._node_cache: dict[tuple[int, ...], int | None] = {}
        self._successor_cache: dict[tuple[int, int], Collection[int] | None] = {}

    def compute_node_states(self, child_covers: tuple[int, ...]) -> int | None:
        """Return the states of a node with `child_covers`, or None if one is the dead state."""
        states = self._node_cache.get(child_covers)
        if states is None:
            states = self._node_cache[child_covers] = self._run_automaton(child_covers)
        return states

    def _run_automaton(self, child_covers: Sequence[int]) -> int | None:
        prefixes = {0}
        for cover in child_covers:
            next_prefixes: set[int] = set()
            for prefix in prefixes:
                key = prefix, cover
                if key not in self._successor_cache:
                    self._successor_cache[key] = self._compute_successors(*key)
                if (successors := self._successor_cache[key]) is None:
                    return None
                next_prefixes.update(successors)
            prefixes = next_prefixes
        states = 0
        for prefix in prefixes:
            if (state := self.automaton.closing_states[prefix]) is None:
                return None
            states |= 1 << state
        return states

    def _compute_successors(self, prefix: int, states: int) -> Collection[int] | None:
        """Return the prefixes after a child in any of `states`, or None if one of them is dead."""
        self._budget.raise_if_expired()
        transitions = self.automaton.transitions[prefix]
        # With few states, a lookup for each is faster than a scan of all transitions.
        if 4 * states.bit_count() < len(transitions):
            successors = set()
            for state in iter_bits(states):
                if (successor := self.automaton.read_child(prefix, state)) is None:
                    return None
                successors.add(successor)
            return successors
        guards = {successor: guard for successor, guard in transitions.items() if guard & states}
        has_dead_transition = states & ~reduce(or_, guards.values(), 0)
        return None if has_dead_transition else tuple(guards)


class _CoverSolver:
    """The least covers of a grammar's symbols, updated incrementally for one merge at a time.

    Attributes:
        covers: The cover of each symbol, as a bitset of states.
        representatives: For each nonterminal, the member that represents its merged class.
        avoids_dead_state: Whether no skeleton of the unmerged grammar reaches the dead state.
    """

    def __init__(
        self, grammar: Grammar, roots: Iterable[str], evaluator: _NodeEvaluator, budget: Budget
    ) -> None:
        self._grammar = grammar
        self._evaluator = evaluator
        self._budget = budget
        self.representatives = {name: name for name in grammar.nonterminals}
        self._members = {name: [name] for name in grammar.nonterminals}
        self.covers: dict[Symbol, int] = dict.fromkeys(grammar.nonterminals, 0)
        leaf_states = evaluator.automaton.leaf_states
        self.covers.update((leaf, 1 << state) for leaf, state in leaf_states.items())
        self._undo_log: dict[Symbol, int] = {}

        bottom_up_symbols = chain.from_iterable(find_sccs(build_dependency_graph(grammar)))
        self._worklist = deque(
            index
            for symbol in bottom_up_symbols
            if isinstance(symbol, str)
            for index in grammar.rule_indices_by_lhs.get(symbol, ())
        )
        # The covers of the roots grow during the initial propagation, and never after it.
        self._roots: frozenset[str] = frozenset()
        self.avoids_dead_state = self._propagate_covers(tentative_class=[])
        self._roots = frozenset(roots)

    def try_merge(self, first: str, second: str) -> None:
        """Merge the classes of `first` and `second` if that is valid, or else change nothing."""
        first, second = self.representatives[first], self.representatives[second]
        if first == second:
            return
        members = self._members[first] + self._members[second]
        self._undo_log.clear()
        self._worklist.clear()
        union = self.covers[first] | self.covers[second]
        if self._add_states(members, union) and self._propagate_covers(tentative_class=members):
            self.representatives.update(dict.fromkeys(self._members.pop(second), first))
            self._members[first] = members
        else:
            self.covers.update(self._undo_log)

    def _propagate_covers(self, tentative_class: list[str]) -> bool:
        """Apply the rules in the worklist until no cover grows. Return False on a violation."""
        while self._worklist:
            self._budget.raise_if_expired()
            rule_indices = dict.fromkeys(self._worklist)
            self._worklist.clear()
            for index in rule_indices:
                lhs, rhs, _ = self._grammar.rules[index]
                child_covers = tuple([self.covers[symbol] for symbol in rhs])
                states = self._evaluator.compute_node_states(child_covers)
                if states is None:
                    return False
                if states & ~self.covers[lhs]:
                    members = self._members[self.representatives[lhs]]
                    if lhs in tentative_class:
                        members = tentative_class
                    if not self._add_states(members, states):
                        return False
        return True

    def _add_states(self, names: list[str], states: int) -> bool:
        """Add `states` to the covers of `names`. Return False if a root's cover would grow."""
        for name in names:
            if states & ~self.covers[name]:
                if name in self._roots:
                    return False
                self._undo_log.setdefault(name, self.covers[name])
                self.covers[name] |= states
                self._worklist += index_symbol_uses(self._grammar).get(name, ())
        return True


class _CoverCertificate(NamedTuple):
    """The rules are only renamed, and covers that are computed from scratch show no violation.

    The teacher has confirmed the automaton, so the skeletons of each root are exactly those that
    reach its entry in `old_covers`.
    """

    evaluator: _NodeEvaluator
    old_covers: Mapping[str, int]
    renames: Mapping[str, str]

    def verify(
        self, old: Grammar, new: Grammar, root_pairs: Sequence[RootPair], budget: Budget
    ) -> bool:
        if {rename_rule(rule, self.renames) for rule in old.rules} != set(new.rules):
            return False
        solver = _CoverSolver(new, (), self.evaluator, budget)
        return solver.avoids_dead_state and all(
            self.old_covers[old_root] == solver.covers[new_root]
            for old_root, new_root in root_pairs
        )
