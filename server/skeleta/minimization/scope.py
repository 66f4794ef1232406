"""Stage 1, scope: split a grammar into the rules that passes may change and the fixed rules."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from skeleta.grammar import Grammar, Rule, Symbol, Terminal
from skeleta.grammar.analysis.dependencies import compute_referenced_nonterminals
from skeleta.grammar.analysis.fixpoints import compute_productive_with_undefined
from skeleta.grammar.analysis.reachability import compute_reachable, find_useful_rules
from skeleta.grammar.graph import find_reachable
from skeleta.grammar.transform.duplicates import merge_duplicate_rules
from skeleta.grammar.transform.rename import rename_rule
from skeleta.grammar.transform.trim import remove_rules
from skeleta.minimization.state import MinimizationState

_PLACEHOLDER_PREFIX = "\0\nuse of "
_MARKER_PREFIX = "\0\nrule of "


class Scope(NamedTuple):
    """The rules that passes may change, as `initial_state`, and the `fixed_rules` beside them.

    In a state, a nonterminal with fixed rules is an opaque leaf, and a nonterminal that a fixed
    rule uses is a root. A transformation is therefore valid whatever the fixed rules are, or later
    become.

    A *kept* nonterminal is never merged, and retains its skeletons, but its rules may change. Its
    uses are a placeholder leaf. It is a root, and each of its rules starts with a marker leaf, so
    that no other nonterminal has any of its skeletons. `decode_rule` reverses this encoding.

    A *helper* stands for an EBNF expression, so it can only merge with an equal helper. It is a
    root too, and the rules of all helpers start with one marker leaf. Likewise, a nonterminal with
    a *node kind* (see `Semantics.get_node_kind`) is a root with the marker leaf of that kind.

    Attributes:
        full_roots: The roots of the full grammar: the caller's, and the unreachable nonterminals.
    """

    initial_state: MinimizationState
    fixed_rules: tuple[Rule, ...]
    full_roots: tuple[str, ...]
    kept_names: frozenset[str] = frozenset()
    has_markers: bool = False

    def decode_rule(self, rule: Rule) -> Rule:
        """Return a rule of a state without its marker and placeholders."""
        if not self.has_markers:
            return rule
        symbols = (_decode_symbol(symbol) for symbol in rule.rhs if not _is_marker(symbol))
        return rule._replace(rhs=tuple(symbols))

    def build_full_grammar(self, state: MinimizationState) -> Grammar:
        """Return the rules of `state` together with the fixed rules, under the current names."""
        if not (self.fixed_rules or self.has_markers):
            return state.grammar
        fixed_rules = (rename_rule(rule, state.renames) for rule in self.fixed_rules)
        rules = map(self.decode_rule, state.grammar.rules)
        return Grammar(state.grammar.start, (*rules, *fixed_rules))

    def list_full_roots(self, state: MinimizationState) -> list[str]:
        """Return the roots of the full grammar under their names in `state`."""
        return list(dict.fromkeys(map(state.get_current_name, self.full_roots)))


def compute_scope(
    grammar: Grammar,
    roots: Sequence[str],
    fixed_symbols: Collection[Symbol] = (),
    kept_names: Collection[str] = (),
    node_kinds: Mapping[str, str] = frozendict(),
) -> Scope:
    """Fix the rules of `fixed_symbols` and of unreachable or unproductive nonterminals."""
    reachable = find_reachable(roots, compute_referenced_nonterminals(grammar))
    useful_names = compute_productive_with_undefined(grammar) & reachable
    editable_names = useful_names.difference(fixed_symbols)
    fixed_indices = [
        index for index, rule in enumerate(grammar.rules) if rule.lhs not in editable_names
    ]
    fixed_rules = tuple(grammar.rules[index] for index in fixed_indices)

    editable = merge_duplicate_rules(remove_rules(grammar, fixed_indices))
    kept_names = [name for name in editable.nonterminals if name in kept_names]
    markers = _build_markers(editable, kept_names, node_kinds)
    required_symbols = dict.fromkeys(chain(roots, markers, *(rule.rhs for rule in fixed_rules)))
    initial_state = MinimizationState(
        grammar=_add_markers(editable, kept_names, markers) if markers else editable,
        roots=tuple(str(symbol) for symbol in required_symbols if symbol in editable_names),
        name_ranks=_rank_names(grammar),
    )
    unreachable_names = (name for name in grammar.nonterminals if name not in reachable)
    return Scope(
        initial_state,
        fixed_rules,
        (*roots, *unreachable_names),
        frozenset(kept_names),
        bool(markers),
    )


def _build_markers(
    grammar: Grammar, kept_names: Collection[str], node_kinds: Mapping[str, str]
) -> dict[str, Terminal]:
    """Return the marker leaf of each kept nonterminal, helper and nonterminal with a node kind."""
    labels = {name: name for name in kept_names}
    for name in grammar.helpers:
        labels.setdefault(name, f"\nhelper {node_kinds.get(name, '')}")
    for name in filter(node_kinds.__contains__, grammar.nonterminals):
        labels.setdefault(name, f"\nkind {node_kinds[name]}")
    return {name: Terminal(_MARKER_PREFIX + label) for name, label in labels.items()}


def _add_markers(
    grammar: Grammar, kept_names: Collection[str], markers: Mapping[str, Terminal]
) -> Grammar:
    placeholders: dict[Symbol, Symbol] = {
        name: Terminal(_PLACEHOLDER_PREFIX + name) for name in kept_names
    }
    rules = []
    for lhs, rhs, weight in grammar.rules:
        marker = [markers[lhs]] if lhs in markers else []
        symbols = (placeholders.get(symbol, symbol) for symbol in rhs)
        rules.append(Rule(lhs, (*marker, *symbols), weight))
    return Grammar(grammar.start, tuple(rules))


def _is_marker(symbol: Symbol) -> bool:
    return isinstance(symbol, Terminal) and symbol.word.startswith(_MARKER_PREFIX)


def _decode_symbol(symbol: Symbol) -> Symbol:
    if isinstance(symbol, Terminal) and symbol.word.startswith(_PLACEHOLDER_PREFIX):
        return symbol.word.removeprefix(_PLACEHOLDER_PREFIX)
    return symbol


def find_unused_rules(grammar: Grammar, roots: Sequence[str]) -> list[int]:
    """Return the indices of the deletable rules that occur in no skeleton of `roots`.

    A reachable rule of a weighted grammar is not deletable, because the other probabilities of its
    nonterminal would not sum to 1 without it. If the start symbol has no skeleton, no rule is
    deletable, because the result would be empty.
    """
    if grammar.start not in compute_productive_with_undefined(grammar):
        return []
    if grammar.is_weighted:
        reachable = compute_reachable(grammar, roots)
        return [index for index, rule in enumerate(grammar.rules) if rule.lhs not in reachable]
    return find_useless_rules(grammar, roots)


def find_useless_rules(grammar: Grammar, roots: Sequence[str]) -> list[int]:
    """Return the indices of all rules that occur in no skeleton of `roots`."""
    useful_indices = set(find_useful_rules(grammar, roots, undefined_as_leaves=True))
    return [index for index in range(len(grammar.rules)) if index not in useful_indices]


def _rank_names(grammar: Grammar) -> dict[str, int]:
    """Rank the start symbol first, then by descending use count, then in order of definition."""
    use_counts = Counter(chain.from_iterable(rule.rhs for rule in grammar.rules))
    names = sorted(
        grammar.nonterminals, key=lambda name: (name != grammar.start, -use_counts[name])
    )
    return {name: rank for rank, name in enumerate(names)}
