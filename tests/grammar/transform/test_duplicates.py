from skeleta.grammar.transform.duplicates import (
    find_duplicate_groups,
    find_equal_rules,
    merge_duplicate_rules,
)
from skeleta.syntax import read

TEXT = """\
S -> A [0.5]
A -> 'a' [0] | 'a' [0.25] | A [0.5] | 'a' [0.25]
S -> A [0.5]
"""


def test_duplicates_are_grouped_by_lhs_and_rhs():
    grammar = read(TEXT).grammar
    assert list(find_duplicate_groups(grammar).items()) == [(0, [0, 5]), (1, [1, 2, 4])]
    assert [find_equal_rules(grammar, index) for index in (2, 3)] == [[1, 2, 4], [3]]


def test_merge_duplicate_rules_sums_weights():
    merged = merge_duplicate_rules(read(TEXT).grammar)
    assert merged == read("S -> A [1.0]\nA -> 'a' [0.5] | A [0.5]").grammar
    assert merge_duplicate_rules(merged) is merged
