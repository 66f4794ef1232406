"""Seeded random grammars with the structure of a natural-language grammar, and random trees."""

from collections.abc import Iterator
from itertools import accumulate, count, islice
from random import Random

from skeleta.grammar import Grammar, Terminal, Tree
from skeleta.grammar.cache import group_rules_by_lhs

_MAX_NODE_COUNT = 120


def generate_grammar_text(rule_count: int, seed: int = 0) -> str:
    """Return about `rule_count` rules: a tree of phrases over preterminals, and one example.

    Some phrases are recursive, and some preterminals have a copy that can be merged.
    """
    random, word_numbers = Random(seed), count()
    phrase_count, preterminal_count = max(3, rule_count // 6), max(3, rule_count // 8)
    alternatives = {
        f"Cat{index}": [[f"'w{next(word_numbers)}'"] for _ in range(random.randint(2, 6))]
        for index in range(preterminal_count)
    }
    for index in reversed(range(phrase_count)):
        phrase = f"Phrase{index}"
        children = [
            f"Phrase{child}" for child in (2 * index + 1, 2 * index + 2) if child < phrase_count
        ]
        preterminals = [
            f"Cat{index % preterminal_count}",
            f"Cat{random.randrange(preterminal_count)}",
        ]
        alternatives[phrase] = [preterminals]
        alternatives[phrase] += [[*random.sample(preterminals, 1), child] for child in children]
        if random.random() < 0.3:
            alternatives[phrase].append([phrase, "'and'", preterminals[0]])
        if random.random() < 0.1 or index == 1:
            alternatives[f"Copy{index}"] = alternatives[preterminals[0]]
            alternatives[phrase].append(["'not'", f"Copy{index}"])
    example = " ".join(alternatives[name][0][0].strip("'") for name in alternatives["Phrase0"][0])
    lines = (
        f"{lhs} -> {' '.join(rhs)}\n" for lhs in reversed(alternatives) for rhs in alternatives[lhs]
    )
    return f"#> {example}\n%start Phrase0\n{''.join(lines)}"


def iter_sampled_trees(grammar: Grammar) -> Iterator[Tree]:
    """Yield seeded random trees of `grammar` that have at most `_MAX_NODE_COUNT` inner nodes."""
    rules_by_lhs = group_rules_by_lhs(grammar)
    cumulative_weights = {
        lhs: list(accumulate(float(rule.weight or 1) for rule in rules))
        for lhs, rules in rules_by_lhs.items()
    }
    random = Random(0)
    while True:
        nodes = [Tree(grammar.start)]
        for node in islice(nodes, _MAX_NODE_COUNT):
            rules, weights = rules_by_lhs[node.label], cumulative_weights[node.label]
            [rule] = random.choices(rules, cum_weights=weights)
            node.children = tuple(
                symbol.word if isinstance(symbol, Terminal) else Tree(symbol) for symbol in rule.rhs
            )
            nodes += [child for child in node.children if isinstance(child, Tree)]
        if len(nodes) <= _MAX_NODE_COUNT:
            yield nodes[0]
