from itertools import combinations, product

from inline_snapshot import snapshot

from skeleta.budget import UNLIMITED
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.minimization.bounds import compute_lower_bound
from tests.minimization.support import have_same_skeletons, minimize_text
from tests.oracles import enumerate_skeletons


def iter_tiny_grammars():
    """Yield all grammars of up to 3 nonterminals and 4 short rules, fewest nonterminals first."""
    a, b = Terminal("a"), Terminal("b")
    for names in ("S", "SA", "SAB"):
        rhs_list = [(a,), (b,), *((name,) for name in names), *((a, name) for name in names[1:])]
        all_rules = [Rule(lhs, rhs) for lhs, rhs in product(names, rhs_list)]
        for rule_count in range(1, 5):
            for rules in combinations(all_rules, rule_count):
                if {rule.lhs for rule in rules} == set(names):
                    yield Grammar("S", rules)


def test_lower_bound_never_exceeds_exhaustive_search():
    grammars = list(iter_tiny_grammars())
    smallest_by_skeletons = {}
    tight_count = 0
    for grammar in grammars:
        skeletons = frozenset(enumerate_skeletons(grammar, 5))
        smallest = smallest_by_skeletons.setdefault(skeletons, grammar)
        bound = compute_lower_bound(grammar, ["S"], UNLIMITED).nonterminal_count
        if bound > smallest.size.nonterminals:
            assert not have_same_skeletons(grammar, smallest), grammar
        tight_count += bound == smallest.size.nonterminals
    assert tight_count > len(grammars) / 2


def test_hankel_bound_counts_nonterminals_that_differ_only_in_weights():
    text = "S -> A 'x' B [1]\nA -> 'a' [.5] | 'b' [.5]\nB -> 'a' [.4] | 'b' [.6]\n"
    suggestion = minimize_text(text)
    assert (suggestion.lower_bound, suggestion.edits) == (3, ())
    assert minimize_text(text, ignore_probabilities=True).after == (2, 3)


def test_hankel_bound_excludes_linear_combinations():
    """`C` is the mean of `A` and `B`, so two nonterminals below the start symbol suffice."""
    suggestion = minimize_text(
        "S -> A 'x' [.2] | B 'y' [.3] | C 'z' [.5]\n"
        "A -> 'a' [.2] | 'b' [.8]\n"
        "B -> 'a' [.6] | 'b' [.4]\n"
        "C -> 'a' [.4] | 'b' [.6]\n"
    )
    assert suggestion.lower_bound == 3
    assert suggestion.summary == snapshot(
        "no smaller grammar found (4 nonterminals; lower bound 3)"
    )
