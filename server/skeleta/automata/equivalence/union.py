"""Build one automaton for two grammars. Both equivalence checks search that automaton."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skeleta.automata.nondeterministic import NondeterministicAutomaton
from skeleta.automata.relations.bisimulation import compute_backward_bisimulation
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.transform.rename import Renaming, rename_rule

type RootPair = tuple[str, str]
"""A nonterminal of the first grammar, and the nonterminal of the second to compare it with."""


class UnionGrammar(NamedTuple):
    """The rules of two grammars, with backward bisimilar nonterminals merged.

    Attributes:
        grammar: The rules. Its start symbol is meaningless.
        names: For each input grammar, the name in `grammar` of each defined nonterminal. An
            undefined nonterminal is not renamed.
    """

    grammar: Grammar
    names: tuple[dict[str, str], dict[str, str]]


class UnionAutomaton(NamedTuple):
    """A(G) of a `UnionGrammar`.

    Attributes:
        automaton: The automaton, restricted to the roots in `root_ids`.
        root_ids: The symbol ids of each pair of roots that bisimulation did not prove equivalent.
    """

    automaton: NondeterministicAutomaton
    root_ids: dict[RootPair, tuple[int, int]]


def build_union_grammar(
    first: Grammar, second: Grammar, budget: Budget, *, weighted: bool = False
) -> UnionGrammar:
    """Return the disjoint union of two grammars, reduced by backward bisimulation.

    The weights are retained, and must agree for nonterminals to merge, only if `weighted`.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    # No name in a file contains a newline, so these differ from every undefined nonterminal.
    first_names = {name: f"a\n{name}" for name in first.nonterminals}
    second_names = {name: f"b\n{name}" for name in second.nonterminals}

    def iter_renamed_rules(rules: Iterable[Rule], renaming: Renaming) -> Iterator[Rule]:
        for rule in rules:
            budget.raise_if_expired()
            if not weighted and rule.weight is not None:
                rule = Rule(rule.lhs, rule.rhs)
            yield rename_rule(rule, renaming)

    rules = (
        *iter_renamed_rules(first.rules, first_names),
        *iter_renamed_rules(second.rules, second_names),
    )
    representatives = compute_backward_bisimulation(Grammar("", rules), budget)
    merged_names = {name: target for name, target in representatives.items() if name != target}
    retained_rules = [rule for rule in rules if rule.lhs not in merged_names]
    return UnionGrammar(
        Grammar("", tuple(iter_renamed_rules(retained_rules, merged_names))),
        (
            {name: representatives[new_name] for name, new_name in first_names.items()},
            {name: representatives[new_name] for name, new_name in second_names.items()},
        ),
    )


def build_union_automaton(
    first: Grammar,
    second: Grammar,
    roots: Sequence[RootPair] | None,
    budget: Budget,
    *,
    weighted: bool,
) -> UnionAutomaton:
    """Build the automaton in which to compare `roots`, by default the two start symbols.

    Bisimilar roots are omitted, so comparing a grammar with its copy needs no search, and
    comparing it with an edited copy needs only a small one.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    union = build_union_grammar(first, second, budget, weighted=weighted)
    first_names, second_names = union.names
    if roots is None:
        roots = [(first.start, second.start)]
    undecided_pairs: dict[RootPair, RootPair] = {}
    for first_root, second_root in roots:
        first_name = first_names.get(first_root, first_root)
        second_name = second_names.get(second_root, second_root)
        if first_name != second_name:
            undecided_pairs[first_root, second_root] = first_name, second_name

    grammar = union.grammar if undecided_pairs else Grammar("", ())
    union_roots = [name for names in undecided_pairs.values() for name in names]
    automaton = NondeterministicAutomaton(grammar, union_roots, budget, weighted=weighted)
    root_ids = {
        pair: (automaton.symbol_ids[first_name], automaton.symbol_ids[second_name])
        for pair, (first_name, second_name) in undecided_pairs.items()
    }
    return UnionAutomaton(automaton, root_ids)
