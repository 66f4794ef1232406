"""Build one skeleton for each rule of a grammar. The sample says nothing about states."""

from skeleta.automata.skeleton import HOLE, Context, Skeleton, Subtree, build_child_context, sigma
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rule, Symbol, Terminal
from skeleta.grammar.analysis.shortest_yield import compute_shortest_yields


def build_rule_sample(grammar: Grammar, start: str, budget: Budget) -> list[Skeleton]:
    """Return skeletons of `start` that together use every useful rule, from the root down.

    A skeleton uses its rule near the root, and expands all other nonterminals to a shortest yield.
    An undefined nonterminal is a leaf.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    undefined_names = grammar.undefined_nonterminals
    subtrees: dict[Symbol, Subtree] = {leaf: leaf for leaf in grammar.terminals + undefined_names}
    leaf_rules = tuple(Rule(name, (Terminal(name),)) for name in undefined_names)
    complete_grammar = Grammar(start, grammar.rules + leaf_rules) if leaf_rules else grammar
    shortest_yields = compute_shortest_yields(complete_grammar)
    for name, (_, rule_index) in shortest_yields.items():
        if name not in subtrees:
            subtrees[name] = sigma(*[subtrees[symbol] for symbol in grammar.rules[rule_index].rhs])

    sample = []
    contexts: dict[str, Context] = {start: HOLE}
    queue = [start]
    for name in queue:
        for rule_index in grammar.rule_indices_by_lhs[name]:
            budget.raise_if_expired()
            rhs = grammar.rules[rule_index].rhs
            if not all(symbol in subtrees for symbol in rhs):
                continue
            children = [subtrees[symbol] for symbol in rhs]
            # The skeleton in which `name` first occurred uses its shortest rule.
            if name == start or rule_index != shortest_yields[name].rule_index:
                sample.append(contexts[name].plug(sigma(*children)))
            for position, symbol in enumerate(rhs):
                is_new = isinstance(symbol, str) and symbol not in contexts
                if is_new and symbol in grammar.rule_indices_by_lhs:
                    assert isinstance(symbol, str)
                    budget.raise_if_expired()
                    contexts[symbol] = build_child_context(children, position, contexts[name])
                    queue.append(symbol)
    return sample
