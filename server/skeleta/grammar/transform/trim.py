"""Remove selected rules, or all useless rules: those in no finite parse tree of a root."""

from collections.abc import Container, Iterable

from skeleta.grammar.analysis.dependencies import compute_undefined
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.grammar.model import Grammar, Rule


def remove_rules(grammar: Grammar, rule_indices: Iterable[int]) -> Grammar:
    """Return `grammar` without the rules at `rule_indices`, or `grammar` itself for no index."""
    removed_indices = set(rule_indices)
    if not removed_indices:
        return grammar
    rules = [rule for index, rule in enumerate(grammar.rules) if index not in removed_indices]
    return Grammar(grammar.start, tuple(rules))


def trim_grammar(
    grammar: Grammar,
    roots: Iterable[str] | None = None,
    *,
    undefined_as_leaves: bool = False,
    excluded_leaves: Container[str] = (),
) -> Grammar:
    """Return `grammar` without its useless rules, or `grammar` itself if it has none.

    Args:
        grammar: The grammar to trim.
        roots: The nonterminals whose parse trees are preserved. The default is the start symbol.
        undefined_as_leaves: Treat undefined nonterminals as leaves instead of as unproductive.
        excluded_leaves: Names that are unproductive if undefined, despite `undefined_as_leaves`.
            Use it for nonterminals whose rules a transformation has removed.
    """
    if excluded_leaves:
        # The rule `X -> X` makes X defined and unproductive, and is itself useless.
        loops = [
            Rule(name, (name,)) for name in compute_undefined(grammar) if name in excluded_leaves
        ]
        if loops:
            grammar = Grammar(grammar.start, (*grammar.rules, *loops))
    if roots is None:
        roots = [grammar.start]
    rule_indices = find_useful_rules(grammar, roots, undefined_as_leaves=undefined_as_leaves)
    if len(rule_indices) == len(grammar.rules):
        return grammar
    return Grammar(grammar.start, tuple([grammar.rules[index] for index in rule_indices]))
