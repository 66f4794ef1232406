"""The pairs of nonterminals of which one has every rule, or every context, of the other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from skeleta.automata.relations.bisimulation import SiblingContexts
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rhs, Rule
from skeleta.grammar.cache import cache_per_nonterminal, group_rules_by_lhs
from skeleta.limits import MAX_RELATION_PAIRS


def iter_rule_inclusions(grammar: Grammar, budget: Budget) -> Iterator[tuple[str, str]]:
    """Yield each (subset, superset) such that the superset has every right-hand side of the subset.

    Raises:
        LimitError: There are more than `MAX_RELATION_PAIRS`.
        OutOfBudgetError: `budget` expired.
    """
    names_by_rhs: defaultdict[Rhs, set[str]] = defaultdict(set)
    for lhs, rhs, _ in grammar.rules:
        names_by_rhs[rhs].add(lhs)
    constraints = (
        (name, (names_by_rhs[rule.rhs] for rule in rules))
        for name, rules in group_rules_by_lhs(grammar).items()
    )
    return _iter_inclusions(constraints, budget)


def iter_context_inclusions(grammar: Grammar, budget: Budget) -> Iterator[tuple[str, str]]:
    """Yield each (subset, superset) such that the superset can replace any use of the subset.

    The result of that replacement is a rule of `grammar`. An unused nonterminal is not a subset.

    Raises:
        LimitError: There are more than `MAX_RELATION_PAIRS`.
        OutOfBudgetError: `budget` expired.
    """
    filler_sets: defaultdict[str, list[Set[str]]] = defaultdict(list)
    for fillers_by_name in _index_context_fillers(grammar).values():
        for name, fillers in fillers_by_name.items():
            filler_sets[name] += fillers
    constraints = ((name, filler_sets[name]) for name in grammar.nonterminals)
    defined = grammar.rule_indices_by_lhs
    return (pair for pair in _iter_inclusions(constraints, budget) if pair[1] in defined)


@cache_per_nonterminal
def _index_context_fillers(rules: Sequence[Rule]) -> Mapping[str, Sequence[Set[str]]]:
    """Map each nonterminal in `rules` to the nonterminals that fill each of its contexts there."""
    contexts = SiblingContexts()
    fillers_by_context: defaultdict[int, set[str]] = defaultdict(set)
    filler_sets: defaultdict[str, list[Set[str]]] = defaultdict(list)
    for rule in rules:
        for name, context_id in contexts.list_occurrences(rule.rhs):
            fillers = fillers_by_context[context_id]
            fillers.add(name)
            filler_sets[name].append(fillers)
    return filler_sets


def _iter_inclusions(
    constraints: Iterable[tuple[str, Iterable[Set[str]]]], budget: Budget
) -> Iterator[tuple[str, str]]:
    """Pair each name with the others that are in all of its sets. Each set contains the name."""
    pair_count = 0
    for subset, name_sets in constraints:
        supersets: Set[str] = frozenset()
        for names in name_sets:
            supersets = supersets & names if supersets else names
            if len(supersets) == 1:
                break
        else:
            budget.raise_if_expired()
            pair_count += len(supersets)
            MAX_RELATION_PAIRS.check_size(pair_count)
            yield from ((subset, superset) for superset in supersets if superset != subset)
