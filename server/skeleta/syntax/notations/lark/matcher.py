"""The deterministic automaton of the texts that a terminal matches under the priorities of `re`.

`re` takes the first alternative that succeeds, so `a|ab` never matches `ab`, and a lazy quantifier
stops early. As in RE2, a state is a list of threads in order of priority, which ends at a match.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from skeleta.grammar.characters import (
    CharacterSet,
    Ranges,
    compute_minterms,
    intersect_ranges,
    merge_ranges,
)
from skeleta.grammar.graph import find_reachable
from skeleta.syntax.notations.lark.automaton import PatternAutomaton, compute_class_ranges

_MAX_STATES = 2_000

type _Threads = tuple[int, ...]


class TokenMatcher(NamedTuple):
    """An automaton from state 0, in which each state leads to one of `final_states`.

    Attributes:
        transitions: For each state, the characters that lead to each target state.
        has_all_texts: Whether it accepts every text that the pattern could match by backtracking.
    """

    transitions: Mapping[int, Mapping[int, Ranges]]
    final_states: frozenset[int]
    has_all_texts: bool

    def collect_characters(self, *states: int) -> Ranges:
        """Return the characters that can be read in any of `states`."""
        classes = (ranges for state in states for ranges in self.transitions[state].values())
        return merge_ranges(item for ranges in classes for item in ranges)

    def can_compete(self, other: TokenMatcher) -> bool:
        """Return whether a match of one automaton can be a prefix of a match of the other."""
        pairs = [(0, 0)]
        visited = set(pairs)
        for state, other_state in pairs:  # The list grows during the iteration.
            if state in self.final_states or other_state in other.final_states:
                return True
            rows = self.transitions[state].items(), other.transitions[other_state].items()
            for (target, ranges), (other_target, other_ranges) in product(*rows):
                if (target, other_target) not in visited and intersect_ranges(ranges, other_ranges):
                    visited.add((target, other_target))
                    pairs.append((target, other_target))
        return False

    def list_extensions(self) -> list[Ranges]:
        """Return, for each final state, the characters that give a longer match at once."""
        return [
            merge_ranges(
                item
                for target, ranges in self.transitions[state].items()
                if target in self.final_states
                for item in ranges
            )
            for state in self.final_states
        ]


def build_matcher(automaton: PatternAutomaton) -> TokenMatcher | None:
    """Return the matcher, without any assertions, or None if it is too large or matches nothing."""
    if (final_state := automaton.final_state) is None:
        return None
    classes = {state: compute_class_ranges(*item) for state, item in automaton.class_items.items()}
    minterms = compute_minterms(classes.values())

    def follow_threads(states: Sequence[int], *, stops_at_match: bool) -> _Threads:
        threads = automaton.list_threads(states)
        if not stops_at_match:
            return tuple(sorted(threads))
        return tuple(
            threads[: threads.index(final_state) + 1] if final_state in threads else threads
        )

    def group_targets(threads: _Threads) -> Mapping[CharacterSet, list[int]]:
        targets = defaultdict[CharacterSet, list[int]](list)
        for state in threads:
            for _, _, target in automaton.edges[state]:
                for minterm in minterms[classes[state]]:
                    targets[minterm].append(target)
        return targets

    # Each pair has the threads that `re` still runs, and all threads of the automaton.
    pairs = [(follow_threads([0], stops_at_match=True), follow_threads([0], stops_at_match=False))]
    visited = set(pairs)
    numbers = {pairs[0][0]: 0}
    edges = defaultdict[int, dict[CharacterSet, int]](dict)
    has_all_texts = True
    for threads, all_threads in pairs:  # The list grows during the iteration.
        if len(pairs) > _MAX_STATES:
            return None
        has_all_texts &= (final_state in threads) == (final_state in all_threads)
        targets = group_targets(threads)
        for minterm, all_targets in group_targets(all_threads).items():
            successor = follow_threads(targets.get(minterm, ()), stops_at_match=True)
            edges[numbers[threads]][minterm] = numbers.setdefault(successor, len(numbers))
            pair = successor, follow_threads(all_targets, stops_at_match=False)
            if pair not in visited:
                visited.add(pair)
                pairs.append(pair)
    final_states = frozenset(number for item, number in numbers.items() if final_state in item)
    transitions = _merge_live_edges(edges, final_states)
    return TokenMatcher(transitions, final_states, has_all_texts) if transitions else None


def _merge_live_edges(
    edges: Mapping[int, Mapping[CharacterSet, int]], final_states: frozenset[int]
) -> dict[int, dict[int, Ranges]]:
    """Return the transitions between the states that lead to one of `final_states`."""
    sources = defaultdict[int, list[int]](list)
    for state, targets in edges.items():
        for target in targets.values():
            sources[target].append(state)
    live_states = find_reachable(final_states, sources)
    transitions: dict[int, dict[int, Ranges]] = {state: {} for state in sorted(live_states)}
    for state, row in transitions.items():
        for minterm, target in edges.get(state, {}).items():
            if target in live_states:
                row[target] = merge_ranges((*row.get(target, ()), *minterm.ranges))
    return transitions
