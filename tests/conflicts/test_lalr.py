"""LALR(1) conflicts, compared with Bison and with an enumeration of parse trees."""

import csv
import os
from itertools import combinations, count, islice, product

import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.ambiguity import AmbiguityVerdict, decide_ambiguity
from skeleta.budget import UNLIMITED, Budget
from skeleta.conflicts import find_conflicts
from skeleta.conflicts.description import format_verdict
from skeleta.errors import OutOfBudgetError, SkeletaError
from skeleta.grammar import Tree
from skeleta.lr.lalr import SHIFT
from skeleta.lr.tables import compute_lalr_tables
from skeleta.parsing import parse
from skeleta.syntax import read
from tests.conflicts.oracles import (
    TOKENS,
    generate_bison_text,
    read_bison,
    requires_bison,
    run_bison,
    run_bison_tables,
)

SEED_COUNT = int(os.environ.get("SKELETA_EXAMPLES", "100"))


def make_step_budget(step_count):
    """Return a budget that expires after it has been polled `step_count` times."""
    return Budget(step_count, clock=count().__next__)


def compute_tables(document):
    return compute_lalr_tables(document.grammar, document.grammar.start, UNLIMITED)


def iter_sentences(max_length):
    for length in range(max_length + 1):
        yield from product(TOKENS, repeat=length)


def list_reductions(tree):
    nodes, stack = [], [tree]
    while stack:
        nodes.append(node := stack.pop())
        stack += [child for child in node.children if isinstance(child, Tree)]
    return [(node.label, len(node.children)) for node in reversed(nodes)]


@requires_bison
def test_counts_equal_bison_on_random_grammars(tmp_path):
    for seed in range(SEED_COUNT // 2):
        text = generate_bison_text(seed)
        tables = compute_tables(read_bison(text))
        actual = len(tables.states), *tables.count_conflicts()
        assert actual == run_bison(text, tmp_path).counts, text


@requires_bison
def test_parse_builds_the_tree_of_bison_if_precedence_resolves_all_conflicts(tmp_path):
    documents = map(read_bison, map(generate_bison_text, count()))
    resolved = (
        document
        for document in documents
        if (tables := compute_tables(document)).has_removed_actions
        and not tables.automaton.conflicts
    )
    for document in islice(resolved, SEED_COUNT // 10):
        report = run_bison(document.text, tmp_path).parse_report()
        assert decide_ambiguity(document.grammar, UNLIMITED).verdict == "unambiguous"
        for words in iter_sentences(4):
            expected = run_bison_tables(report, words)
            trees = [list_reductions(tree) for tree, _ in parse(document.grammar, words).trees()]
            assert trees == ([] if expected is None else [expected]), (document.text, words)


def find_divergences(tables, max_length):
    """Return each state, token and pair of actions at which two trees of a sentence differ."""
    divergences = set()
    grammar = tables.grammar.grammar
    unrestricted_grammar = grammar.strip_declarations()
    has_distinct_rules = len(grammar.distinct_rule_weights) == len(grammar.rules)
    for words in iter_sentences(max_length):
        forest = parse(unrestricted_grammar, words)
        traces = [tables.trace_tree(tree) for tree, _ in islice(forest.trees(), 12)]
        traces = list(filter(None, traces))
        if forest.count <= 12 and has_distinct_rules:
            assert parse(grammar, words).count == len(traces)
        for first, second in combinations(traces, 2):
            action, other = next(
                pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]
            )
            divergences.add((action.state, action.lookahead, frozenset([action.rule, other.rule])))
    return divergences


@pytest.mark.parametrize("operator_rule", ["", "| s '+' s"])
@pytest.mark.parametrize(("action", "tree_count"), [("", 1), ("{ f(); }", 2)])
def test_equal_rules_are_ambiguous_only_with_different_actions(operator_rule, action, tree_count):
    document = read_bison(f"%left '+'\n%%\ns: 'a' | 'a' {action} {operator_rule};")
    conflicts = find_conflicts(document, UNLIMITED).conflicts
    verdict = decide_ambiguity(document.grammar, UNLIMITED).verdict
    assert parse(document.grammar, ["a"]).count == tree_count
    assert {conflict.ambiguous for conflict in conflicts} == {tree_count > 1}
    assert verdict == ("ambiguous" if tree_count > 1 else "unambiguous")
    assert ("the rule is repeated" in format_verdict(conflicts[0])) == (tree_count == 1)


@pytest.mark.parametrize("seed", range(SEED_COUNT // 4))
def test_verdicts_and_examples_agree_with_enumeration(seed):
    document = read_bison(generate_bison_text(seed))
    tables = compute_tables(document)
    report = find_conflicts(document, make_step_budget(20_000))
    assert len(report.conflicts) == report.shift_reduce + report.reduce_reduce
    divergences = find_divergences(tables, max_length=3)
    for conflict in report.conflicts:
        terminal = tables.terminal_ids.get(conflict.token, 0)
        rules = [
            tables.grammar.source_rule_indices.index(rule.rule_index)
            for rule in conflict.rules
            if rule.action == "reduce"
        ]
        actions = frozenset([rules[0], SHIFT if conflict.kind == "shift/reduce" else rules[1]])
        if conflict.ambiguous is False:
            assert (conflict.state, terminal, actions) not in divergences, document.text
        if conflict.ambiguous:
            first, second = map(tables.trace_tree, conflict.trees)
            assert first and second and first != second
        assert conflict.sentences or tables.has_removed_actions
        for words, position in conflict.sentences:
            assert parse(document.grammar, words).accepted
            assert (*words, "$end")[position] == conflict.token


def summarize_conflicts(text):
    report = find_conflicts(read_bison(text), Budget(30))
    return [
        (item.kind.value, item.token, item.example, item.ambiguous) for item in report.conflicts
    ]


def test_conflict_that_needs_two_tokens_is_not_ambiguous():
    text = "%%\ns: a 'x' 'y' | b 'x' 'z'; a: 'w'; b: 'w';"
    assert summarize_conflicts(text) == [("reduce/reduce", "x", "w x y", False)]


def test_conflict_from_merged_states_has_an_example_for_each_rule():
    text = "%%\ns: 'a' e 'c' | 'a' f 'd' | 'b' f 'c' | 'b' e 'd'; e: 'x'; f: 'x';"
    conflict, _ = find_conflicts(read_bison(text), Budget(30)).conflicts
    assert conflict.ambiguous is False
    assert conflict.sentences == ((("a", "x", "c"), 2), (("b", "x", "c"), 2))


def test_equal_rules_with_different_actions_conflict():
    text = "%left 'a'\n%%\ns: 'a' { f(); } | 'a' { g(); };"
    assert summarize_conflicts(text) == [("reduce/reduce", "$end", "a", True)]
    assert parse(read_bison(text).grammar, ["a"]).count == 2


def test_example_avoids_error_token():
    text = "%%\ns: s '+' s | error | '(' 'n' ')';"
    assert summarize_conflicts(text) == [("shift/reduce", "+", "( n ) + ( n ) + ( n )", True)]


def test_ambiguity_reports_only_what_precedence_leaves():
    document = read_bison("%left '+'\n%%\ne: e '+' e | e '*' e %prec '+' | 'n';")
    result = decide_ambiguity(document.grammar, Budget(30))
    assert (result.verdict, " ".join(result.witness)) == snapshot(
        (AmbiguityVerdict.AMBIGUOUS, "n + n * n")
    )


def test_cause_names_no_operator_with_precedence():
    document = read_bison("%left '+'\n%%\ne: e '+' e | e '*' e | 'n';")
    causes = decide_ambiguity(document.grammar, Budget(30), printer=document.printer).causes
    assert sorted(cause.explanation for cause in causes) == snapshot(
        [
            "`e: e '*' e` can group to the left or to the right",
            "the relative precedence of `e: e '+' e` and `e: e '*' e` is not specified",
        ]
    )


def test_nonassociative_operator_is_rejected_at_its_position():
    document = read_bison("%nonassoc '<'\n%left '+'\n%%\ne: e '<' e | e '+' e | 'n';")
    assert str(skeleta.parse(document, "n < n + n").parses[0].tree) == snapshot(
        "(e (e n) < (e (e n) + (e n)))"
    )
    failure = skeleta.parse(document, "n < n < n").failure
    assert (failure.position, failure.expected, failure.message) == snapshot(
        (3, ("+",), 'The precedence declarations reject "<" after "n < n"')
    )


def test_conflicts_refuses_incomplete_grammar():
    with pytest.raises(SkeletaError, match="cannot list the conflicts: the nonterminal `t` is und"):
        find_conflicts(read_bison("%%\ns: 'a' | t;"), UNLIMITED)


def test_conflicts_stops_at_budget():
    with pytest.raises(OutOfBudgetError, match="the time budget ran out"):
        find_conflicts(read("E -> E '+' E | 'n'"), Budget(0))


def test_exponentially_long_example_is_omitted():
    chain = "\n".join(f"A{index} -> A{index + 1} A{index + 1}" for index in range(60))
    document = read(f"E -> E '+' E | A0\n{chain}\nA60 -> 'a'")
    (conflict,) = find_conflicts(document, make_step_budget(20_000)).conflicts
    assert (conflict.example, conflict.ambiguous) == (None, None)


@pytest.mark.slow
def test_counts_equal_manifest_on_corpus(corpus):
    with (corpus / "yacc/manifest.tsv").open() as manifest:
        for row in csv.DictReader(manifest, delimiter="\t"):
            report = skeleta.find_conflicts(corpus / "yacc" / row["file"])
            expected = [int(row[key]) for key in ("states", "shift_reduce", "reduce_reduce")]
            assert [report.states, report.shift_reduce, report.reduce_reduce] == expected
            assert all(conflict.example is not None for conflict in report.conflicts)


def test_duplicate_rule_is_no_conflict_without_a_parser_generator():
    assert not find_conflicts(read("S -> 'a' | 'a'"), UNLIMITED).conflicts
    report = find_conflicts(read("S -> 'a'\nS -> 'a'\nS -> S S"), UNLIMITED)
    assert (report.shift_reduce, report.reduce_reduce) == (1, 0)
