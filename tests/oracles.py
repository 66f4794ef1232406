"""Random grammars, and brute-force reference algorithms that share no code with the product."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import product

from hypothesis import strategies as st

from skeleta.grammar import Grammar, Rule, Terminal


@st.composite
def generate_grammars(
    draw,
    nonterminals="SABC",
    terminals="ab",
    max_rules=8,
    max_rank=3,
    weighted=False,
    zero_weights=False,
):
    """Generate small grammars with ε-rules, unit rules, cycles, duplicates and useless symbols.

    If `weighted`, the weights of each nonterminal sum to 1. `zero_weights` lets some of them be 0.
    """
    nonterminals = nonterminals[: draw(st.integers(1, len(nonterminals)))]
    symbols = st.sampled_from([*map(Terminal, terminals), *nonterminals])
    rhs_strategy = st.lists(symbols, max_size=max_rank).map(tuple)
    max_extra_rules = max(0, max_rules - len(nonterminals))
    extra_lhs = draw(st.lists(st.sampled_from(nonterminals), max_size=max_extra_rules))
    rules = [Rule(lhs, draw(rhs_strategy)) for lhs in [*nonterminals, *extra_lhs]]
    if weighted:
        count_strategy = st.sampled_from([0, 0, 1, 2, 3]) if zero_weights else st.integers(1, 5)
        counts = [draw(count_strategy) for _ in rules]
        totals = Counter()
        for rule, count in zip(rules, counts, strict=True):
            totals[rule.lhs] += count
        for index, name in enumerate(nonterminals):
            if totals[name] == 0:
                counts[index] = totals[name] = 1
        rules = [
            rule._replace(weight=Fraction(count, totals[rule.lhs]))
            for rule, count in zip(rules, counts, strict=True)
        ]
    return Grammar(nonterminals[0], tuple(rules))


def enumerate_skeletons(grammar, max_nodes, root=None):
    """Map each skeleton with at most `max_nodes` inner nodes to its total weight.

    A skeleton is a nested tuple. A leaf is `"word a"` for the terminal `a`, or `"name X"` for the
    undefined nonterminal `X`. A rule without a weight counts as 1.
    """
    defined = {rule.lhs for rule in grammar.rules}

    @cache
    def enumerate_for_symbol(symbol, node_count):
        if symbol not in defined:
            leaf = f"word {symbol.word}" if isinstance(symbol, Terminal) else f"name {symbol}"
            return {} if node_count else {leaf: 1}
        weights = {}
        for lhs, rhs, weight in grammar.rules:
            if lhs == symbol and node_count:
                rule_weight = 1 if weight is None else weight
                for skeleton, child_weight in enumerate_for_sequence(rhs, node_count - 1).items():
                    weights[skeleton] = weights.get(skeleton, 0) + child_weight * rule_weight
        return weights

    @cache
    def enumerate_for_sequence(symbols, node_count):
        if not symbols:
            return {} if node_count else {(): 1}
        weights = {}
        for first_count in range(node_count + 1):
            firsts = enumerate_for_symbol(symbols[0], first_count)
            rests = enumerate_for_sequence(symbols[1:], node_count - first_count)
            for (first, first_weight), (rest, rest_weight) in product(
                firsts.items(), rests.items()
            ):
                weights[first, *rest] = first_weight * rest_weight
        return weights

    skeletons = {}
    for node_count in range(max_nodes + 1):
        skeletons |= enumerate_for_symbol(root or grammar.start, node_count)
    return skeletons


def count_trees_by_sentence(grammar, max_length, root=None, max_count=2):
    """Map each sentence of at most `max_length` tokens to its tree count, capped at `max_count`."""
    productions = {(rule.lhs, rule.rhs) for rule in grammar.rules}
    counts = {}
    while True:
        next_counts = {}
        for lhs, rhs in productions:
            lhs_counts = next_counts.setdefault(lhs, {})
            for sentence, count in _concatenate_yields(rhs, counts, max_length).items():
                lhs_counts[sentence] = min(max_count, lhs_counts.get(sentence, 0) + count)
        if next_counts == counts:
            return counts.get(root or grammar.start, {})
        counts = next_counts


def approximate_sentence_probabilities(grammar, max_length=3, max_iterations=1200):
    """Return lower bounds on the probabilities of short sentences, and whether they converged."""
    rules = [(lhs, rhs, float(weight)) for lhs, rhs, weight in grammar.rules]
    table = {}
    for _ in range(max_iterations):
        next_table = defaultdict(lambda: defaultdict(float))
        for lhs, rhs, weight in rules:
            for sentence, probability in _concatenate_yields(rhs, table, max_length).items():
                next_table[lhs][sentence] += weight * probability
        has_converged = all(
            abs(probability - table.get(lhs, {}).get(sentence, -1)) < 1e-13
            for lhs, probabilities in next_table.items()
            for sentence, probability in probabilities.items()
        )
        table = next_table
        if has_converged:
            break
    return dict(table[grammar.start]), has_converged


def _concatenate_yields(rhs, yields_by_name, max_length):
    """Return the weight of each short yield of `rhs`, given those of the nonterminals."""
    prefixes = {(): 1}
    for symbol in rhs:
        is_terminal = isinstance(symbol, Terminal)
        yields = {(symbol.word,): 1} if is_terminal else yields_by_name.get(symbol, {})
        extended = {}
        for (left, left_weight), (right, right_weight) in product(prefixes.items(), yields.items()):
            if len(left) + len(right) <= max_length:
                extended[left + right] = extended.get(left + right, 0) + left_weight * right_weight
        prefixes = extended
    return prefixes


def compute_transitive_closure(graph):
    """Return the pairs of nodes that a path of at least one edge connects (Warshall)."""
    pairs = {(source, target) for source in graph for target in graph[source]}
    nodes = {node for pair in pairs for node in pair}
    for middle, source, target in product(nodes, repeat=3):
        if (source, middle) in pairs and (middle, target) in pairs:
            pairs.add((source, target))
    return pairs
