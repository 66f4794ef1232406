import pickle

import pytest

from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.cache import cache_per_grammar, cache_per_nonterminal, inherit_caches


def test_cache_per_grammar_computes_once_per_grammar_object_and_arguments():
    calls = []

    @cache_per_grammar
    def prepend_start(grammar, suffix):
        calls.append(suffix)
        return grammar.start + suffix

    grammar = Grammar("S", ())
    assert [prepend_start(grammar, suffix) for suffix in "aba"] == ["Sa", "Sb", "Sa"]
    assert calls == ["a", "b"]
    assert prepend_start(pickle.loads(pickle.dumps(grammar)), "a") == "Sa"
    assert calls == ["a", "b", "a"]


def test_cache_per_grammar_ignores_budgets_and_does_not_cache_errors():
    @cache_per_grammar
    def get_start(grammar, budget):
        budget.raise_if_expired()
        return grammar.start

    grammar = Grammar("S", ())
    with pytest.raises(OutOfBudgetError, match="time budget"):
        get_start(grammar, Budget(0))
    assert get_start(grammar, Budget()) == "S"
    assert get_start(grammar, Budget(0)) == "S"


def test_inherit_caches_recomputes_only_the_edited_nonterminals():
    computed_names = []

    @cache_per_nonterminal
    def count_rules(rules):
        computed_names.append(rules[0].lhs)
        return len(rules)

    rule_a, rule_b, rule_c, rule_d = (Rule(name, ()) for name in "ABCD")
    before = Grammar("A", (rule_a, rule_b, rule_c, rule_d))
    after = Grammar("A", (rule_a, Rule("D", ("A",)), rule_c, rule_d))
    count_rules(before)
    computed_names.clear()
    inherit_caches(after, before)
    assert list(count_rules(after).items()) == [("A", 1), ("D", 2), ("C", 1)]
    assert computed_names == ["D"]
    assert count_rules(before) == dict.fromkeys("ABCD", 1)
