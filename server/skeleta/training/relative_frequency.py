"""Maximum-likelihood estimation from trees, by relative frequency."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from skeleta.corpus.normalization import ROOT_LABEL
from skeleta.grammar import Grammar, Rule, Terminal, Tree
from skeleta.grammar.probability.weights import normalize_weights
from skeleta.training.signature_counts import count_signature_rules


def count_rules(trees: Sequence[Tree]) -> Counter[Rule]:
    """Return the frequency of each unweighted rule in `trees`, in order of first use."""
    # Hot path: a key is a reversed rule without `Rule` and `Terminal`, which are slow to construct.
    counts: dict[tuple[Any, ...], int] = {}
    stack = [*reversed(trees)]
    while stack:
        node = stack.pop()
        items: list[object] = [node.label]
        for child in node.children[::-1]:
            if isinstance(child, str):
                items.append((child,))
            else:
                items.append(child.label)
                stack.append(child)
        key = tuple(items)
        counts[key] = counts.get(key, 0) + 1
    return Counter({_decode_rule(key): count for key, count in counts.items()})


def _decode_rule(key: tuple[Any, ...]) -> Rule:
    rhs = [item if isinstance(item, str) else Terminal(item[0]) for item in key[:0:-1]]
    return Rule(key[0], tuple(rhs))


def estimate_weights(
    grammar: Grammar, counts: Mapping[Rule, float], pseudocount: Fraction = Fraction(0)
) -> Grammar:
    """Return `grammar` with each rule weighted by its relative frequency. Indices are preserved.

    A nonterminal without counts retains the proportions of its weights, or gets a uniform
    distribution if it has no weights. Duplicates of a rule share its probability equally.

    Args:
        grammar: The rules to weight.
        counts: The frequency of each unweighted rule.
        pseudocount: The additive smoothing constant for each distinct rule.
    """

    @cache  # Fraction arithmetic is slow, and most rules have one of a few small counts.
    def compute_weight(count: float, copy_count: int) -> Fraction:
        return (Fraction(count) + pseudocount) / copy_count

    unweighted_rules = grammar.strip_weights().rules
    copy_counts = Counter(unweighted_rules)
    rules = list(grammar.rules)
    for indices in grammar.rule_indices_by_lhs.values():
        alternatives = [unweighted_rules[index] for index in indices]
        old_weights = [weight for index in indices if (weight := rules[index].weight) is not None]
        if any(map(counts.get, alternatives)):
            weights = [
                compute_weight(counts.get(rule, 0), copy_counts[rule]) for rule in alternatives
            ]
        elif len(old_weights) == len(alternatives) and any(old_weights):
            weights = old_weights
        else:
            weights = [Fraction(1, copy_counts[rule]) for rule in alternatives]
        probabilities = normalize_weights(weights)
        for index, rule, weight in zip(indices, alternatives, probabilities, strict=True):
            rules[index] = Rule(rule.lhs, rule.rhs, weight)
    return Grammar(grammar.start, tuple(rules))


def induce_treebank_grammar(
    trees: Sequence[Tree], *, models_unknown_words: bool = False
) -> Grammar:
    """Return the treebank grammar of `trees` (Charniak 1996).

    If the root labels differ, a new start symbol derives each of them. With
    `models_unknown_words`, the preterminals of rare words also get rules for word signatures.
    """
    counts: dict[Rule, float] = dict(count_rules(trees))
    if models_unknown_words:
        counts |= count_signature_rules(counts)
    root_counts = Counter(tree.label for tree in trees)
    labels = dict.fromkeys(rule.lhs for rule in counts)
    start = trees[0].label
    if len(root_counts) > 1:
        start = ROOT_LABEL
        while start in labels:
            start += "_"
        counts.update({Rule(start, (root,)): count for root, count in root_counts.items()})
    rank_by_label = {label: rank for rank, label in enumerate(dict.fromkeys([start, *labels]))}
    rules = sorted(counts, key=lambda rule: (rank_by_label[rule.lhs], -counts[rule]))
    return estimate_weights(Grammar(start, tuple(rules)), counts)
