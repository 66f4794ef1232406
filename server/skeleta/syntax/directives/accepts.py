"""`skeleta: accept[key]`, which accepts one cause of ambiguity.

A key lists the competing rules of one nonterminal, such as `VP -> V NP | VP PP`. It has this form
in every notation, and may start with a label such as `associativity: `.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from skeleta.grammar import Grammar, Rule, Symbol
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax.directives.suppressions import DIRECTIVE_PREFIX

ASSOCIATIVITY_LABEL = "associativity"
"""Distinguishes the associativity of several operators from their precedence."""

_ACCEPT = re.compile(rf"\b{DIRECTIVE_PREFIX}\s*accept\[(?P<key>.*)\]")
_ARROW = " -> "
_SEPARATOR = " | "

_MAX_SUCCESSOR_KEYS = 16
"""The most directives that replace one. Inlining can multiply a cause without bound."""


class AcceptDirective(NamedTuple):
    """An `accept` directive at the offsets `start` to `end` of a comment text."""

    key: str
    start: int
    end: int


def parse_accept_directive(comment_text: str) -> AcceptDirective | None:
    match = _ACCEPT.search(comment_text)
    return AcceptDirective(_normalize_spaces(match["key"]), *match.span()) if match else None


def format_accept_directive(key: str) -> str:
    """Return the directive for `key`, without a comment marker."""
    return f"{DIRECTIVE_PREFIX} accept[{key}]"


def format_accept_key(rules: Iterable[Rule], label: str = "") -> str:
    """Return the key of the cause in which `rules` compete. It does not depend on their order.

    Args:
        rules: One or more rules with the same left-hand side.
        label: A word that distinguishes two causes with the same rules.
    """
    first, *others = sorted(rules, key=str)
    statement = _SEPARATOR.join([str(first), *map(_format_rhs, others)])
    return _normalize_spaces(f"{label}: {statement}" if label else statement)


def _format_rhs(rule: Rule) -> str:
    return _normalize_spaces(str(rule).removeprefix(rule.lhs + _ARROW))


def _normalize_spaces(text: str) -> str:
    return " ".join(text.split())


def compute_key_updates(
    keys: Iterable[str], grammar: Grammar, edit: GrammarEdit
) -> dict[str, list[str]]:
    """Return the replacements for each of `keys` that `edit` invalidates.

    A key has no replacement if the edit removes its cause, and several if the edit splits it. A
    key that names no rules of `grammar` is not in the result.
    """
    updates = {}
    edited_grammar = None
    for key in keys:
        label = ASSOCIATIVITY_LABEL if key.startswith(f"{ASSOCIATIVITY_LABEL}: ") else ""
        if not (rule_indices := _find_key_rules(key.removeprefix(f"{label}: "), grammar)):
            continue
        edited_grammar = edited_grammar or edit.apply_to(grammar)
        rules = [grammar.rules[index] for index in rule_indices]
        successors = [
            _find_successors(index, grammar, edit, edited_grammar) for index in rule_indices
        ]
        if successors != [[Rule(rule.lhs, rule.rhs)] for rule in rules]:
            new_keys = islice(_iter_successor_keys(rules, successors, label), _MAX_SUCCESSOR_KEYS)
            updates[key] = list(dict.fromkeys(new_keys))
    return {key: new_keys for key, new_keys in updates.items() if new_keys != [key]}


def _find_key_rules(statement: str, grammar: Grammar) -> list[int]:
    """Return the indices of the rules that `statement` lists, or [] if `grammar` lacks one."""
    lhs, _, alternatives = statement.partition(_ARROW)
    indices = grammar.rule_indices_by_lhs.get(lhs, ())
    index_by_rhs = {_format_rhs(grammar.rules[index]): index for index in reversed(indices)}
    rule_indices = []
    pending_parts = []  # A terminal can contain the separator.
    for part in alternatives.split(_SEPARATOR):
        pending_parts.append(part)
        if (index := index_by_rhs.get(_SEPARATOR.join(pending_parts))) is not None:
            rule_indices.append(index)
            pending_parts.clear()
    return [] if pending_parts else rule_indices


def _find_successors(
    rule_index: int, grammar: Grammar, edit: GrammarEdit, edited_grammar: Grammar
) -> list[Rule]:
    """Return the unweighted rules of `edited_grammar` that take over a rule's derivations."""
    if rule_index in edit.successors:
        return [Rule(rule.lhs, rule.rhs) for rule in edit.successors[rule_index]]
    lhs, rhs, _ = edit.rename_rule(grammar.rules[rule_index])
    rhs_list = _list_rhs(edited_grammar, lhs)
    if rhs in rhs_list:
        return [Rule(lhs, rhs)]
    # The rule may have been factored out into a nonterminal that a unit rule derives.
    for unit_rhs in rhs_list:
        match unit_rhs:
            case (str(name),) if rhs in _list_rhs(edited_grammar, name):
                return [Rule(lhs, unit_rhs), Rule(name, rhs)]
    return [Rule(rule.lhs, rule.rhs) for rule in edit.replace[rule_index]]


def _list_rhs(grammar: Grammar, name: str) -> list[tuple[Symbol, ...]]:
    return [grammar.rules[index].rhs for index in grammar.rule_indices_by_lhs.get(name, ())]


def _iter_successor_keys(
    rules: Sequence[Rule], successors: Sequence[Sequence[Rule]], label: str
) -> Iterator[str]:
    """Yield the keys of the causes that succeed the cause of `rules`.

    `successors[i]` are the successors of `rules[i]`. Only rules of one nonterminal can compete.
    """
    choices_by_lhs: Mapping[str, list[list[Rule]]] = defaultdict(lambda: [[] for _ in rules])
    for position, rule_successors in enumerate(successors):
        for rule in rule_successors:
            choices_by_lhs[rule.lhs][position].append(rule)
    for choices in choices_by_lhs.values():
        operators = [rule for choice in choices for rule in choice if _is_operator(rule)]
        if _is_operator_family(rules) and any(map(_is_infix, operators)):
            yield from _iter_operator_keys(list(dict.fromkeys(operators)), len(rules), label)
            continue
        for combination in product(*choices):
            is_distinct = len(set(combination)) == len(rules)
            # One rule competes with itself only if it has two symbols to divide a constituent.
            has_lost_split = len(rules) == 1 and len(combination[0].rhs) < 2 <= len(rules[0].rhs)
            if is_distinct and not has_lost_split:
                yield format_accept_key(combination, label)


def _iter_operator_keys(operators: Sequence[Rule], old_count: int, label: str) -> Iterator[str]:
    """Yield the keys for `operators`, which all belong to one associativity or precedence cause."""
    if len(operators) == 1:
        if label or old_count == 1:
            yield format_accept_key(operators)
        return
    if label or old_count == 1:
        yield format_accept_key(operators, ASSOCIATIVITY_LABEL)
    if not label:
        yield format_accept_key(operators)


def _is_operator_family(rules: Sequence[Rule]) -> bool:
    return all(map(_is_operator, rules)) and any(map(_is_infix, rules))


def _is_operator(rule: Rule) -> bool:
    return len(rule.rhs) > 1 and rule.lhs in (rule.rhs[0], rule.rhs[-1])


def _is_infix(rule: Rule) -> bool:
    return len(rule.rhs) > 1 and rule.lhs == rule.rhs[0] == rule.rhs[-1]
