"""Find the definitions that copy others."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from skeleta.automata.relations.bisimulation import compute_backward_bisimulation
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rhs, Rule
from skeleta.grammar.analysis.dependencies import (
    compute_referenced_nonterminals,
    index_alternatives,
    index_symbol_uses,
)
from skeleta.grammar.analysis.terminal_style import is_programming_language
from skeleta.grammar.graph import find_reachable, find_sccs
from skeleta.grammar.helpers import is_helper
from skeleta.grammar.transform.rename import rename_rule
from skeleta.minimization.changes import Merge, MergeCriterion
from skeleta.minimization.findings.comma_operator import is_comma_operator
from skeleta.minimization.findings.copy_conflicts import CopyConflict, find_copy_conflicts
from skeleta.minimization.findings.name_evidence import NameEvidence
from skeleta.minimization.findings.role_names import is_role_name, is_short_definition
from skeleta.minimization.state import MinimizationState
from skeleta.text.identifiers import has_copy_marker

type _NamePair = tuple[str, str]

_CONFLICT_BUDGET_SHARE = 0.25


class CopyFinding(NamedTuple):
    """Definitions that copy others, and that use each other or copy the same one.

    Attributes:
        originals: The original of each copy, with each copy before those that it uses.
        conflict: A reduce/reduce conflict that the merge removes, if one is known.
        new_names: A name for each original whose own name would misdescribe its copies.
    """

    originals: Mapping[str, str]
    conflict: CopyConflict | None = None
    new_names: Mapping[str, str] = frozendict()

    @property
    def changes(self) -> list[Merge]:
        return [
            Merge(original, tuple(copies), {original: 1}, MergeCriterion.BACKWARD_BISIMULATION)
            for original, copies in _group_by_original(self.originals).items()
        ]


def _group_by_original(originals: Mapping[str, str]) -> dict[str, list[str]]:
    copies_by_original: dict[str, list[str]] = {}
    for copy, original in originals.items():
        copies_by_original.setdefault(original, []).append(copy)
    return copies_by_original


def find_copies(state: MinimizationState, budget: Budget) -> list[CopyFinding]:
    """Return the copied definitions of `state`, except those that only name a role.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    finder = _CopyFinder(state, budget)
    findings = []
    for group in finder.list_groups():
        originals = finder.collect_originals(group)
        conflict = next(filter(None, map(finder.conflicts.get, originals)), None)
        new_names: dict[str, str] = {}
        for original, copies in _group_by_original(originals).items():
            name = finder.evidence.find_common_name(original, copies)
            if name and name not in new_names.values():
                new_names[original] = name
        findings.append(CopyFinding(originals, conflict, new_names))
    return findings


class _CopyFinder:
    """Pairs each definition with the first of its backward bisimulation class.

    Attributes:
        evidence: What the names of the copies and originals state.
        conflicts: A reduce/reduce conflict for each name that has one with a copy or its original.
    """

    def __init__(self, state: MinimizationState, budget: Budget) -> None:
        self._grammar = grammar = state.grammar
        self._roots = state.roots
        self._budget = budget
        self._alternatives = index_alternatives(grammar)
        self._classes = compute_backward_bisimulation(grammar, budget)
        self._originals = _select_originals(grammar, self._classes)
        self.evidence = NameEvidence(grammar, {*self._originals, *self._originals.values()})
        self._differences = {
            copy: self._list_differences(copy, original)
            for copy, original in self._originals.items()
        }
        candidates = [
            copy
            for copy, pairs in self._differences.items()
            if not any(is_comma_operator(grammar, name) for pair in pairs for name in pair)
        ]
        self._copies = set(filter(self._is_substantial, candidates))
        self._copies |= self._find_wrappers(candidates)
        self.conflicts: Mapping[str, CopyConflict] = {}
        if self._copies:
            share = budget.allocate_share(_CONFLICT_BUDGET_SHARE)
            self.conflicts = find_copy_conflicts(grammar, self._classes, share)
        self._copies -= self._find_role_copies()
        if is_programming_language(grammar):
            self._copies -= self._find_separate_constructs()

    def list_groups(self) -> list[list[str]]:
        """Return the connected components of the copies.

        Copies are connected if one uses the other, if they have one original, or if they are
        alternatives of one parent and add the same affix to the names of their originals.
        """
        graph: dict[str, list[str]] = {name: [] for name in self._grammar.nonterminals}
        first_siblings: dict[tuple[str, str], str] = {}
        for copy in filter(self._copies.__contains__, self._originals):
            names = [name for pair in self._iter_nested_differences(copy) for name in pair]
            names += (first_siblings.setdefault(key, copy) for key in self._iter_sibling_keys(copy))
            for name in (self._originals[copy], *filter(self._copies.__contains__, names)):
                graph[copy].append(name)
                graph[name].append(copy)
        groups = ([name for name in group if name in self._copies] for group in find_sccs(graph))
        return [group for group in groups if group]

    def collect_originals(self, group: Sequence[str]) -> dict[str, str]:
        """Return the originals of `group`, and of the role names that only `group` uses."""
        originals = {copy: self._originals[copy] for copy in group}
        role_names = {
            name: counterpart
            for copy in group
            for name, counterpart in self._iter_nested_differences(copy)
            if name not in originals and name not in self._roots
        }
        references = compute_referenced_nonterminals(self._grammar)
        members = {*originals, *role_names}
        counterparts = {*originals.values(), *role_names.values()}
        retained_names = find_reachable(
            (
                name
                for name in role_names
                if name in counterparts or not self._collect_users(name) <= members
            ),
            {name: references[name].intersection(role_names) for name in role_names},
        )
        for name, counterpart in role_names.items():
            if name not in retained_names:
                originals[name] = originals.get(counterpart, counterpart)

        positions = self._grammar.rule_indices_by_lhs
        names = sorted(originals, key=lambda name: positions[name][0])
        children = {}
        for name in reversed(names):
            used = references[name].intersection(originals)
            children[name] = sorted(used, key=lambda child: -positions[child][0])
        components = reversed(find_sccs(children))
        return {
            name: originals[name]
            for component in components
            for name in sorted(component, key=lambda name: positions[name][0])
        }

    def _iter_sibling_keys(self, copy: str) -> Iterator[tuple[str, str]]:
        """Yield each parent with a unit rule for `copy`, and the affix that `copy` adds."""
        if (original := self._originals[copy]) in copy:
            for index in index_symbol_uses(self._grammar).get(copy, ()):
                if (rule := self._grammar.rules[index]).is_unit:
                    yield rule.lhs, copy.replace(original, " ")

    def _find_role_copies(self) -> set[str]:
        """Return the short copies that are named for a role, are in no block and do no harm."""
        block_members: set[str] = set()
        for copy in self._copies:
            for name, _ in self._iter_nested_differences(copy):
                if name in self._copies:
                    block_members.update((copy, name))
        return {
            copy
            for copy in self._copies.difference(block_members, self.conflicts)
            if is_short_definition(self._grammar, copy)
            and self.evidence.have_distinct_roles(copy, self._originals[copy])
        }

    def _find_separate_constructs(self) -> set[str]:
        """Return the copies of each harmless group in which a merge would misname a construct."""
        names: set[str] = set()
        for group in self.list_groups():
            if not self.conflicts.keys().isdisjoint(group):
                continue
            originals = self.collect_originals(group)
            is_block = len(set(originals.values())) > 1
            separate_names = {
                copy
                for copy in group
                if self.evidence.is_separate_construct(copy, originals[copy], is_in_block=is_block)
            }
            if separate_names:
                names |= separate_names
                names.update(copy for copy in group if not has_copy_marker(copy, originals[copy]))
        return names

    def _list_differences(self, copy: str, original: str) -> list[_NamePair]:
        """Return the other names at which the rules of `copy` and `original` differ, as pairs."""
        original_rules = set(self._alternatives[original])
        counterparts = {self._compute_signature(rhs): rhs for rhs in self._alternatives[original]}
        pairs: dict[_NamePair, None] = {}
        for rhs in self._alternatives[copy]:
            if rhs not in original_rules:
                for pair in zip(rhs, counterparts[self._compute_signature(rhs)], strict=True):
                    if pair[0] != pair[1] and not {copy, original}.issuperset(pair):
                        pairs[str(pair[0]), str(pair[1])] = None
        return list(pairs)

    def _iter_nested_differences(self, copy: str) -> Iterator[_NamePair]:
        """Yield the differences of `copy`, and those of the role names among them."""
        pairs = list(self._differences[copy])
        visited_pairs = set(pairs)
        for pair in pairs:  # The list grows during the iteration.
            yield pair
            nested = [item for item in self._list_nested_pairs(pair) if item not in visited_pairs]
            visited_pairs.update(nested)
            pairs += nested

    def _list_nested_pairs(self, pair: _NamePair) -> list[_NamePair]:
        """Return the differences of `pair`, unless one of its names is a copy."""
        self._budget.raise_if_expired()
        return self._list_differences(*pair) if self._copies.isdisjoint(pair) else []

    def _compute_signature(self, rhs: Rhs) -> Rhs:
        return rename_rule(Rule("", rhs), self._classes).rhs

    def _is_substantial(self, copy: str) -> bool:
        """Return whether `copy` is more than a role name, or than a list or an option of one.

        A list was copied together with its element, unless other rules use the element, one is
        named after the other, as `column_list` is after `column`, or its name is descriptive.
        """
        if is_helper(copy) or is_role_name(self._grammar, copy):
            return False
        grammar = self._grammar
        names = compute_referenced_nonterminals(grammar)[copy]
        children = {name for name in names if name != copy and not is_helper(name)}
        differing_names = {name for name, _ in self._differences[copy]}
        if len(self._alternatives[copy]) > 2 or len(children) != 1 or children != differing_names:
            return True
        [child] = children
        is_design = (
            self._collect_users(child) != {copy}
            or child in copy
            or copy in child
            or self.evidence.is_descriptive(copy, self._originals[copy])
        )
        return not (is_design and is_role_name(self._grammar, child))

    def _collect_users(self, name: str) -> set[str]:
        rule_indices = index_symbol_uses(self._grammar).get(name, ())
        return {self._grammar.rules[index].lhs for index in rule_indices}

    def _find_wrappers(self, candidates: Sequence[str]) -> set[str]:
        """Return the `candidates` with a copy among their nested differences, except aliases."""
        names = [name for name in candidates if not (is_helper(name) or self._is_alias(name))]
        # Candidates share their nested differences, so one traversal serves all of them.
        parents: dict[_NamePair, list[_NamePair]] = {
            pair: [] for name in names for pair in self._differences[name]
        }
        pairs = list(parents)
        for pair in pairs:  # The list grows during the iteration.
            for child in self._list_nested_pairs(pair):
                if child not in parents:
                    pairs.append(child)
                parents.setdefault(child, []).append(pair)
        wrapping_pairs = find_reachable(
            (pair for pair in pairs if pair[0] in self._copies), parents
        )
        return {
            name
            for name in names
            if any(pair in wrapping_pairs for pair in self._differences[name])
        }

    def _is_alias(self, name: str) -> bool:
        first, *others = self._alternatives[name]
        return not others and len(first) <= 1


def _select_originals(grammar: Grammar, classes: Mapping[str, str]) -> dict[str, str]:
    """Map each name to the original of its class, except that original itself.

    The original is the start symbol, or else the first definition whose name does not extend the
    name of another member, as `expr2` extends `expr`.
    """
    members_by_class: defaultdict[str, list[str]] = defaultdict(list)
    for name in grammar.nonterminals:
        members_by_class[classes[name]].append(name)
    originals = {}
    for all_members in members_by_class.values():
        if len(all_members) == 1:
            continue
        members = [name for name in all_members if not is_comma_operator(grammar, name)]
        if not members or grammar.start in all_members:
            members = all_members
        original = members[0]
        for name in members:
            if original.startswith(name) or original.endswith(name):
                original = name
        if grammar.start in members:
            original = grammar.start
        originals.update({name: original for name in members if name != original})
    return originals
