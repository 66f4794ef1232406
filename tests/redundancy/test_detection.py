from hypothesis import given

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.redundancy import find_redundant_rules
from skeleta.syntax import read, write
from tests.minimization.support import minimize_text
from tests.oracles import count_trees_by_sentence, generate_grammars

NOMINALS = "#> 8 : a a a n\n#> n\nNom -> Adj Nom | ADJP Nom | 'n'\nADJP -> Adj\nAdj -> 'a'\n"


def is_derivable(rule, other_rules):
    """Decide by brute force, with each nonterminal also deriving its own name."""
    symbols = {symbol for lhs, rhs, _ in (rule, *other_rules) for symbol in (lhs, *rhs)}
    name_rules = [Rule(name, (Terminal(name),)) for name in symbols if isinstance(name, str)]
    form = tuple(symbol if isinstance(symbol, str) else symbol.word for symbol in rule.rhs)
    grammar = Grammar(rule.lhs, (*other_rules, *name_rules))
    return form in count_trees_by_sentence(grammar, len(form), max_count=1)


def test_redundant_rule_has_derivation_and_count_changes():
    document = read(NOMINALS)
    assert find_redundant_rules(document, UNLIMITED).rules == [
        (0, (1, 3), ((document.examples[0], 8, 1),))
    ]


def test_redundant_rule_is_not_deleted_by_minimization():
    assert minimize_text(NOMINALS).edits == ()


def test_find_redundant_rules_reports_timeout():
    assert find_redundant_rules(read(NOMINALS), Budget(0)) == ([], True)


@given(generate_grammars(nonterminals="SAB", max_rules=7, max_rank=2))
def test_find_redundant_rules_agrees_with_brute_force(grammar):
    document = read(write(grammar))
    rules = document.grammar.rules
    useful_rules = {rules[index] for index in find_useful_rules(document.grammar, ["S"])}
    expected_rules = {
        rule
        for rule in useful_rules
        if rule.rhs != (rule.lhs,) and is_derivable(rule, useful_rules - {rule})
    }
    results, is_timed_out = find_redundant_rules(document, UNLIMITED)
    assert not is_timed_out
    assert {rules[result.rule_index] for result in results} == expected_rules
    for rule_index, derivation_indices, _ in results:
        assert rule_index not in derivation_indices
        assert is_derivable(rules[rule_index], [rules[index] for index in derivation_indices])
