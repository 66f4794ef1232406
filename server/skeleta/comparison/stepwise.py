"""Encodes the trees of a grammar with operators, so that their shapes can be compared.

A printed tree has no helper nodes, so a node can have any number of children. The stepwise encoding
(Carme, Niehren and Tommasi 2004) adds one child at a time, whichever operators matched it:

    node  = σ(chain)        chain = σ() | σ(chain, node) | σ(chain, σ(leaf))

Two grammars have the same tree shapes if and only if their encodings have the same skeletons. The
nonterminals of the chains are the states of a finite automaton for each right-hand side.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, pairwise

from skeleta.budget import Budget
from skeleta.comparison.result import DifferenceWitness
from skeleta.grammar import Grammar, Rhs, Rule, Symbol, Tree
from skeleta.grammar.analysis.helper_structure import get_rhs_list
from skeleta.grammar.graph import find_reachable
from skeleta.grammar.helpers import HelperKind, HelperName, is_helper
from skeleta.grammar.tree import SIGMA
from skeleta.limits import MAX_OUTPUT_RULES

_EMPTY_CHAIN = HelperName("\nempty", HelperKind.GROUP)
_INITIAL_STATE, _FINAL_STATE = 0, 1


def encode_grammar(grammar: Grammar, budget: Budget) -> Grammar:
    """Return the encoding of `grammar`. Rules keep their indices, and new nonterminals are helpers.

    Raises:
        OutOfBudgetError: `budget` expired.
        LimitError: The result exceeds `MAX_OUTPUT_RULES`.
    """
    encoder = _Encoder(grammar, budget)
    rules = [
        rule if is_helper(rule.lhs) else Rule(rule.lhs, (encoder.encode_rhs(rule.rhs),))
        for rule in grammar.rules
    ]
    return Grammar(grammar.start, (*rules, *encoder.rules))


def decode_witness(witness: DifferenceWitness) -> DifferenceWitness:
    """Return `witness` with the shape that its skeleton encodes."""

    def decode_node(node: Tree, children: list[list[Tree | str]]) -> list[Tree | str]:
        if node.label != SIGMA:  # An undefined nonterminal is a leaf.
            return [node]
        if len(children) == 2:
            children[0] += children[1]
            return children[0]
        if not children:
            return []
        [child] = node.children
        is_leaf = isinstance(child, str) or child.label != SIGMA
        return children[0] if is_leaf else [Tree(SIGMA, children[0])]

    skeleton = witness.skeleton and witness.skeleton.fold(_decode_token, decode_node)[0]
    assert not isinstance(skeleton, str)
    return witness._replace(skeleton=skeleton, size=(witness.size + 1) // 3)


def _decode_token(word: str) -> list[Tree | str]:
    return [word]


class _Encoder:
    """Accumulates the `rules` of chains and leaves. Equal right-hand sides share their chains."""

    def __init__(self, grammar: Grammar, budget: Budget) -> None:
        self._grammar = grammar
        self._budget = budget
        self._names = (HelperName(f"\n{number}", HelperKind.GROUP) for number in count())
        self._chain_names: dict[Rhs, HelperName] = {(): _EMPTY_CHAIN}
        self._leaf_names: dict[Symbol, HelperName] = {}
        self.rules = [Rule(_EMPTY_CHAIN, ())]

    def encode_rhs(self, rhs: Rhs) -> HelperName:
        """Return the nonterminal of the chains that `rhs` matches."""
        if rhs not in self._chain_names:
            self._chain_names[rhs] = self._add_chains(rhs)
        return self._chain_names[rhs]

    def _add_chains(self, rhs: Rhs) -> HelperName:
        edges, empty_edges = self._build_automaton(rhs)
        final_name = next(self._names)
        names = defaultdict[int, HelperName](self._names.__next__, {_INITIAL_STATE: _EMPTY_CHAIN})
        incoming_rhs = defaultdict[int, list[Rhs]](list, {_INITIAL_STATE: [()]})
        final_states = []
        queue = [_INITIAL_STATE]
        rhs_count = len(self.rules)
        for state in queue:  # The list grows during the iteration.
            self._budget.raise_if_expired()
            closure = sorted(find_reachable([state], empty_edges))
            if _FINAL_STATE in closure:
                final_states.append(state)
            for symbol, target in (edge for source in closure for edge in edges[source]):
                if target not in incoming_rhs:
                    queue.append(target)
                incoming_rhs[target].append((names[state], self._encode_child(symbol)))
                MAX_OUTPUT_RULES.check_size(rhs_count := rhs_count + 1)
        for state in queue[1:]:
            if state in names:
                self.rules += [Rule(names[state], item) for item in incoming_rhs[state]]
        self.rules += [Rule(final_name, item) for s in final_states for item in incoming_rhs[s]]
        return final_name

    def _encode_child(self, symbol: Symbol) -> Symbol:
        if symbol in self._grammar.rule_indices_by_lhs and not is_helper(symbol):
            return symbol
        if symbol not in self._leaf_names:
            name = self._leaf_names[symbol] = next(self._names)
            is_class = isinstance(symbol, HelperName)
            rhs_list = get_rhs_list(self._grammar, str(symbol)) if is_class else [(symbol,)]
            self.rules += [Rule(name, item) for item in rhs_list]
        return self._leaf_names[symbol]

    def _build_automaton(
        self, rhs: Rhs
    ) -> tuple[dict[int, list[tuple[Symbol, int]]], dict[int, list[int]]]:
        """Return the edges and the ε-edges of `rhs`. Only classes and named symbols label edges."""
        edges = defaultdict[int, list[tuple[Symbol, int]]](list)
        empty_edges = defaultdict[int, list[int]](list)
        new_states = count(_FINAL_STATE + 1)
        pending = [(_INITIAL_STATE, rhs, _FINAL_STATE)]
        while pending:
            self._budget.raise_if_expired()
            first_state, symbols, last_state = pending.pop()
            if not symbols:
                empty_edges[first_state].append(last_state)
                continue
            states = [first_state, *(next(new_states) for _ in symbols[1:]), last_state]
            MAX_OUTPUT_RULES.check_size(max(states) + len(pending))
            for symbol, (source, target) in zip(symbols, pairwise(states), strict=True):
                if isinstance(symbol, HelperName) and symbol.kind is not HelperKind.CHARACTER_CLASS:
                    pending += self._iter_helper_paths(symbol, source, target, new_states)
                else:
                    edges[source].append((symbol, target))
        return edges, empty_edges

    def _iter_helper_paths(
        self, name: HelperName, source: int, target: int, new_states: Iterator[int]
    ) -> Iterator[tuple[int, Rhs, int]]:
        """Yield a path for each rule of `name`. A recursive rule is a loop at a new state."""
        rhs_list = get_rhs_list(self._grammar, name)
        if any(name in rhs for rhs in rhs_list):
            entry_state, exit_state = next(new_states), next(new_states)
            yield from [(source, (), entry_state), (exit_state, (), target)]
            source, target = entry_state, exit_state
        for rhs in rhs_list:
            if rhs[:1] == (name,):
                yield target, rhs[1:], target
            elif rhs[-1:] == (name,):
                yield source, rhs[:-1], source
            else:
                yield source, rhs, target
