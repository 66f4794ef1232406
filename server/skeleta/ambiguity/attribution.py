"""Attribute each cause of ambiguity to the one rule that is most likely to be wrong.

The rules at which two trees diverge are often correct: a mistyped operator deep in an expression
makes two kinds of statement overlap. Every rule on which the trees differ is therefore a candidate.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from skeleta.ambiguity.result import AmbiguityCause, AmbiguityKind
from skeleta.ambiguity.rule_difference import find_differing_rules
from skeleta.grammar import Grammar
from skeleta.grammar.helpers import is_helper

_NESTING_KINDS = (
    AmbiguityKind.ASSOCIATIVITY,
    AmbiguityKind.PRECEDENCE,
    AmbiguityKind.DANGLING_ELSE,
    AmbiguityKind.ATTACHMENT,
)
"""The kinds whose trees nest the same constituents differently. A root rule explains them."""


class CauseGroup(NamedTuple):
    """The `causes` that are attributed to the rule at `rule_index`, which each witness uses."""

    rule_index: int
    causes: Sequence[AmbiguityCause]


def group_causes_by_rule(grammar: Grammar, causes: Sequence[AmbiguityCause]) -> list[CauseGroup]:
    """Attribute each of `causes` to a rule, and return the groups with the most causes first.

    Groups of equal size, and the causes in a group, keep the order of `causes`.
    """
    candidate_lists = _list_shared_candidates(grammar, causes)
    cause_counts = Counter(index for candidates in candidate_lists for index in candidates)

    def score_rule(rule_index: int) -> tuple[int, bool, int]:
        """Prefer a rule of many causes, and then one that was probably added last."""
        alternatives = grammar.rule_indices_by_lhs[grammar.rules[rule_index].lhs]
        return cause_counts[rule_index], rule_index == alternatives[-1], rule_index

    causes_by_rule: defaultdict[int, list[AmbiguityCause]] = defaultdict(list)
    for cause, candidates in zip(causes, candidate_lists, strict=True):
        causes_by_rule[max(candidates, key=score_rule)].append(cause)
    groups = [CauseGroup(rule_index, members) for rule_index, members in causes_by_rule.items()]
    return sorted(groups, key=lambda group: -len(group.causes))


def _list_shared_candidates(grammar: Grammar, causes: Sequence[AmbiguityCause]) -> list[list[int]]:
    """Return the candidate rules of each cause.

    A cause of a nesting kind has only its last root rule, unless it shares a candidate with a cause
    of another kind.
    """
    candidate_lists = [_list_candidate_rules(grammar, cause) for cause in causes]
    overlapping_rules = {
        index
        for cause, candidates in zip(causes, candidate_lists, strict=True)
        if cause.kind not in _NESTING_KINDS
        for index in candidates
    }
    for cause, candidates in zip(causes, candidate_lists, strict=True):
        last_root_rule = max(tree.rule_index for tree in cause.derivations)
        if cause.kind in _NESTING_KINDS and not grammar.rules[last_root_rule].is_unit:
            shared_rules = [index for index in candidates if index in overlapping_rules]
            candidates[:] = shared_rules or [last_root_rule]
    return candidate_lists


def _list_candidate_rules(grammar: Grammar, cause: AmbiguityCause) -> list[int]:
    """Return the rules of the trees of `cause` that are equally plausible as its origin."""
    first_uses, second_uses = find_differing_rules(*cause.derivations)
    root_rules = [tree.rule_index for tree in cause.derivations]

    def score_rule(rule_index: int) -> tuple[bool, bool, bool, bool]:
        rule = grammar.rules[rule_index]
        # A rule that only moves to another span, or that expands an operator, explains nothing.
        is_used_by_one_tree = first_uses[rule_index] != second_uses[rule_index]
        is_decisive = is_used_by_one_tree and not is_helper(rule.lhs)
        # A sole rule cannot be removed, and a unit rule only passes on what its symbol derives.
        has_alternative = len(grammar.rule_indices_by_lhs[rule.lhs]) > 1
        is_candidate = is_decisive or (rule_index in root_rules and not rule.is_unit)
        return is_decisive, is_candidate, has_alternative, not rule.is_unit

    scores = {index: score_rule(index) for index in (*root_rules, *first_uses, *second_uses)}
    max_score = max(scores.values())
    return [index for index, score in scores.items() if score == max_score]
