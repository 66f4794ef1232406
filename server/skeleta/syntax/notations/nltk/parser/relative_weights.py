"""The normalization stage: conversion of the relative weights of a `.gr` file to probabilities."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from skeleta.grammar import Rule
from skeleta.grammar.probability.weights import normalize_weights


class WeightGroup(NamedTuple):
    """The rules of one nonterminal, before and after division by `total`, their written sum."""

    written_rules: list[Rule]
    normalized_rules: list[Rule]
    total: Fraction


class NormalizedRules(NamedTuple):
    """The normalized rules of each line, and the group of each nonterminal."""

    rules: list[tuple[Rule, ...]]
    groups: dict[str, WeightGroup]


def normalize_relative_weights(
    rules_by_line: Sequence[tuple[Rule, ...]], previous_groups: Mapping[str, WeightGroup]
) -> NormalizedRules:
    """Scale the weights of each nonterminal to sum to 1, reusing unchanged `previous_groups`."""
    rules_by_lhs: dict[str, list[Rule]] = {}
    for rule in chain.from_iterable(rules_by_line):
        rules_by_lhs.setdefault(rule.lhs, []).append(rule)
    groups = {}
    for lhs, rules in rules_by_lhs.items():
        group = previous_groups.get(lhs)
        groups[lhs] = group if group and group.written_rules == rules else _normalize_group(rules)
    iterators = {lhs: iter(group.normalized_rules) for lhs, group in groups.items()}
    normalized_rules = [
        tuple([next(iterators[rule.lhs]) for rule in line_rules]) for line_rules in rules_by_line
    ]
    return NormalizedRules(normalized_rules, groups)


def _normalize_group(rules: list[Rule]) -> WeightGroup:
    weights = [rule.weight for rule in rules if rule.weight]
    probabilities = normalize_weights(weights)
    # Weights that are all zero cannot be normalized, and remain as written.
    total = weights[0] / probabilities[0] if weights else Fraction(1)
    if total == 1:
        return WeightGroup(rules, rules, total)
    iterator = iter(probabilities)
    normalized_rules = [Rule(lhs, rhs, weight and next(iterator)) for lhs, rhs, weight in rules]
    return WeightGroup(rules, normalized_rules, total)
