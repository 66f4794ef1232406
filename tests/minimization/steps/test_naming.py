"""A nonterminal that keeps its name gains no skeleton, and any other gets a descriptive name."""

import pytest
from hypothesis import given

from skeleta.automata import difference
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.transform.rename import rename_rule
from skeleta.minimization.steps.name_generation import NameGenerator
from skeleta.syntax import read, write
from tests.minimization.support import (
    add_redundant_nonterminals,
    assert_nothing_discarded,
    find_extended_names,
    format_exact_grammar,
    generate_reduced_grammar,
    minimize_text,
)
from tests.oracles import generate_grammars


@given(generate_grammars(nonterminals="SABCD", max_rules=12))
def test_retained_name_gains_no_skeleton_in_random_grammar(grammar):
    suggestion = minimize_text(write(grammar))
    assert find_extended_names(grammar, suggestion.grammar) == set()
    assert suggestion.grammar.start == grammar.start
    assert_nothing_discarded(suggestion)


@pytest.mark.parametrize("weighted", [False, True])
def test_retained_name_gains_no_skeleton_after_splits(weighted):
    renamed_count = 0
    for seed in range(40):
        grammar = generate_reduced_grammar(seed, weighted=weighted, max_nonterminals=4)
        grammar = add_redundant_nonterminals(grammar, seed, count=1 + seed % 3)
        suggestion = minimize_text(format_exact_grammar(grammar))
        assert find_extended_names(grammar, suggestion.grammar) == set()
        renamed_count += not set(suggestion.grammar.nonterminals) <= set(grammar.nonterminals)
    assert renamed_count > 5


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "pl-java-0",
        "pl-sql-0",
        "real-c",
        "real-csharp",
        "real-elsa",
        "real-go",
        "real-lua",
        "real-python",
    ],
)
def test_retained_name_gains_no_skeleton_in_real_grammar(corpus, name):
    """The new skeletons of X are among the old ones iff their union equals the old ones."""
    text = (corpus / f"benchmark/{name}.cfg").read_text()
    old, new = read(text).grammar, minimize_text(text).grammar
    new_names = {name: f"new {name}" for name in new.nonterminals}
    new_rules = [rename_rule(rule, new_names) for rule in new.rules]
    union_rules = [Rule(f"union {lhs}", rhs) for lhs, rhs, _ in old.rules]
    union_rules += (
        Rule(f"union {rule.lhs}", renamed.rhs)
        for rule, renamed in zip(new.rules, new_rules, strict=True)
    )
    union = Grammar(old.start, (*old.rules, *new_rules, *union_rules))
    root_pairs = [(name, f"union {name}") for name in old.nonterminals]
    assert difference(old, union, root_pairs) is None
    assert not set(new.nonterminals) <= set(old.nonterminals)


def test_merge_retains_the_name_that_has_every_rule():
    suggestion = minimize_text("S -> Some 'x' | All 'x'\nSome -> 'a'\nAll -> 'a' | 'b'\n")
    assert suggestion.text == "S -> All 'x'\nAll -> 'a' | 'b'\n"


def test_nonterminal_that_receives_rules_is_renamed():
    suggestion = minimize_text(
        "S -> march 'a' | june 'a' | june 'b' | may 'b'\n"
        "march -> 'march'\njune -> 'june'\nmay -> 'may'\n"
    )
    assert suggestion.text == (
        "S -> march_or_june 'a' | may_or_june 'b'\n"
        "march_or_june -> 'march' | 'june'\nmay_or_june -> 'may' | 'june'\n"
    )


@pytest.mark.parametrize(
    ("parent", "members", "other_names", "expected"),
    [
        ("Sql", "Select Drop", "", "Select_or_Drop"),
        ("Sql", "Select Drop", "TableName", "SelectOrDrop"),
        ("sql", "select drop", "tableName", "selectOrDrop"),
        ("sql", "select drop", "table-name", "select-or-drop"),
        ("S", "NP VP", "NounPhrase", "NP_OR_VP"),
        ("heading", "proc_heading func_heading", "", "proc_or_func_heading"),
        ("Expr", "NewExpr DeleteExpr", "", "NewOrDeleteExpr"),
        ("op", "ADD_ASSIGN SUB_ASSIGN MUL_ASSIGN DIV_ASSIGN", "", "ANY_ASSIGN"),
        ("stmt", "if_stmt do_stmt for_stmt try_stmt", "del_stmt pass_stmt", "stmt_kind"),
        ("Stmt", "If Do For Try", "SimpleStmt", "StmtKind"),
        ("Sql", "Select Drop", "select_or_drop", "Sql_kind"),
        ("фраза", "кто что", "", "кто_or_что"),
    ],
)
def test_generated_name_follows_members_and_style(parent, members, other_names, expected):
    lines = [f"{parent} -> {' | '.join(members.split())}"]
    lines += (f"{name} -> '+'" for name in f"{members} {other_names}".split())
    generator = NameGenerator(read("\n".join(lines)).grammar)
    assert generator.generate_name(members.split()).text == expected


def test_generated_names_are_distinct():
    generator = NameGenerator(read("S -> A 'A_OR_B' | B\nA -> 'a'\nB -> 'b'").grammar)
    names = [generator.generate_name(["A", "B"]).text for _ in range(3)]
    assert names == ["S_PART", "A_OR_OTHER", "A_OR_B2"]
