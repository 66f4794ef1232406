"""The size of the result, its equivalence to the input, and the behavior at the budget's end."""

import csv
from itertools import count

import pytest
from hypothesis import given
from inline_snapshot import snapshot

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar.edit import EditCapability
from skeleta.minimization import MinimizationOptions, iter_suggestions
from skeleta.minimization.pipeline import MinimizationPipeline
from skeleta.minimization.scope import compute_scope
from skeleta.syntax import read, write
from tests.minimization.support import (
    add_redundant_nonterminals,
    assert_nothing_discarded,
    format_exact_grammar,
    generate_reduced_grammar,
    have_same_skeletons,
    minimize_text,
)
from tests.oracles import enumerate_skeletons, generate_grammars

BENCHMARK_SHARD_COUNT = 8

BENCHMARKS_WITHOUT_PROOF = {"real-csharp.cfg", "real-go.cfg"}
"""The only grammars of the manifest whose result may exceed the lower bound."""


@given(generate_grammars(nonterminals="SABCD", max_rules=12))
def test_pipeline_preserves_skeletons_and_never_grows(grammar):
    suggestion = minimize_text(write(grammar), drop_unused=True)
    assert have_same_skeletons(grammar, suggestion.grammar)
    assert suggestion.after.is_smaller_than(grammar.size) == bool(suggestion.edits)
    assert suggestion.lower_bound <= suggestion.after.nonterminals
    assert suggestion.learner.finished
    assert not suggestion.is_timed_out
    assert_nothing_discarded(suggestion)


@given(generate_grammars(nonterminals="SABCD", max_rules=10, max_rank=2, weighted=True))
def test_pipeline_preserves_skeleton_probabilities(grammar):
    suggestion = minimize_text(format_exact_grammar(grammar), drop_unused=True)
    expected = pytest.approx(enumerate_skeletons(grammar, 4), rel=1e-12)
    assert enumerate_skeletons(suggestion.grammar, 4) == expected
    assert_nothing_discarded(suggestion)


@pytest.mark.parametrize("weighted", [False, True])
def test_pipeline_removes_cloned_and_split_nonterminals(weighted):
    for seed in range(60):
        grammar = generate_reduced_grammar(seed, weighted=weighted, max_nonterminals=6)
        enlarged = add_redundant_nonterminals(grammar, seed, count=1 + seed % 5)
        suggestion = minimize_text(format_exact_grammar(enlarged), drop_unused=True)
        assert suggestion.after == grammar.size or suggestion.after.is_smaller_than(grammar.size)
        assert suggestion.minimal


def test_pipeline_does_not_merge_siblings_that_only_simulate_each_other():
    text = "S -> A A | B C | C B\nA -> 'a'\nC -> 'a'\nB -> 'b'\n"
    assert minimize_text(text).text == "S -> A A | B A | A B\nA -> 'a'\nB -> 'b'\n"


def test_pipeline_merges_by_congruence_where_bisimulation_fails():
    suggestion = minimize_text(
        "S -> '(' P ')' | '.' L | L S\n"
        "L -> '(' P ')' | '.' L\n"
        "P -> '(' P ')' | '(' N ')'\n"
        "N -> '.' L | L S | 'x'\n"
        "S -> 'x'\n"
    )
    assert suggestion.renames == {"N": "S"}
    assert suggestion.steps[0].reason == snapshot(
        "`S` and `N` differ, but substituting one for another adds no skeleton: merge them into `S`"
    )
    assert suggestion.notes == snapshot(
        (
            "`P -> '(' S ')'` and `P -> '(' P ')'` overlap in the result, which makes the grammar"
            " ambiguous: some sentences gain a parse tree that differs only in its labels.",
        )
    )


def test_pipeline_eliminates_union_of_two_nonterminals():
    text = "S -> A 'x' | B 'y' | C 'z'\nA -> 'a' | 'b'\nB -> 'c'\nC -> 'a' | 'b' | 'c'\n"
    expected = "S -> A 'x' | B 'y' | A 'z' | B 'z'\nA -> 'a' | 'b'\nB -> 'c'\n"
    assert minimize_text(text).text == expected


def test_pipeline_deletes_rule_that_two_rules_subsume_together():
    suggestion = minimize_text(
        "S -> A 'x' | B 'x' | C 'x' | A 'p' | B 'q' | C 'r'\n"
        "A -> 'a' | 'b'\nB -> 'c' | 'd'\nC -> 'b' | 'c'\n"
    )
    assert suggestion.text.splitlines()[0] == "S -> A 'x' | B 'x' | A 'p' | B 'q' | C 'r'"
    assert [step.reason for step in suggestion.steps] == snapshot(
        ["`S -> C 'x'` adds no skeleton, because other rules produce all its skeletons"]
    )


@pytest.mark.parametrize(
    ("capabilities", "expected_changes"),
    [
        (EditCapability.NONE, set()),
        (EditCapability.DELETE_RULE, {"RuleDeletion"}),
        (EditCapability.DELETE_RULE | EditCapability.RENAME, {"RuleDeletion", "Merge"}),
        (EditCapability.ALL, {"RuleDeletion", "Merge", "LearnedReplacement"}),
    ],
)
def test_pipeline_runs_only_passes_within_capabilities(capabilities, expected_changes):
    grammar = read(
        "S -> A 'x' | B 'y' | C 'z' | B 'z' | D 'w'\n"
        "A -> 'a' | 'b'\nB -> 'c'\nC -> 'a' | 'b' | 'c'\nD -> 'c'\n"
    ).grammar
    pipeline = MinimizationPipeline(compute_scope(grammar, ["S"]), capabilities, UNLIMITED)
    list(pipeline.iter_checkpoints())
    history = pipeline.best_state.history
    assert {
        type(change).__name__ for batch in history for change in batch.changes
    } == expected_changes
    assert pipeline.lower_bound == 3


def test_pipeline_does_not_merge_weighted_grammar_without_set_weight():
    grammar = read("S -> A [0.5] | B [0.5]\nA -> 'a' [1]\nB -> 'a' [1]\n").grammar
    capabilities = EditCapability.ALL & ~EditCapability.SET_WEIGHT
    pipeline = MinimizationPipeline(compute_scope(grammar, ["S"]), capabilities, UNLIMITED)
    list(pipeline.iter_checkpoints())
    assert pipeline.best_state.grammar == grammar


def test_pipeline_proves_minimality_when_learner_exceeds_budget():
    """The automaton has 2^30 states. The clock advances by 1 at each check of the budget."""
    lines = ["%start A30", "Z -> 'a' Z | 'b' Z | 'e'", "Y -> 'a' Y | 'b' Z | 'e'", "A0 -> 'a' Y"]
    lines += (f"A{depth + 1} -> 'a' A{depth} | 'b' A{depth}" for depth in range(30))
    clock = count()
    suggestion = minimize_text("\n".join(lines), Budget(20_000, clock=lambda: next(clock)))
    assert next(clock) < 20_100
    assert (suggestion.after, suggestion.minimal) == ((32, 64), True)
    assert suggestion.is_timed_out
    assert suggestion.summary == snapshot(
        "can be reduced to 32 nonterminals and 64 rules, which is minimal; the learner did not "
        "finish"
    )


def test_pipeline_does_not_run_the_learner_on_a_weighted_grammar():
    assert minimize_text("S -> 'a' S [0.5] | 'a' [0.5]").learner.method is None
    assert minimize_text("S -> 'a' S | 'a'").learner.method == "queries"


def test_pipeline_returns_input_without_budget():
    suggestion = minimize_text("S -> A | B\nA -> 'a'\nB -> 'a'\n", Budget(0))
    assert (suggestion.edits, suggestion.minimal, suggestion.is_final) == ((), False, True)
    assert suggestion.is_timed_out


def test_pipeline_reports_early_on_large_grammar():
    lines = ["S -> A 'x' | B 'y' | C 'z'", "C -> 'other'"]
    lines += (f"{name} -> 'w{number}'" for name in "ABC" for number in range(700))
    first, *_, last = iter_suggestions(read("\n".join(lines)), Budget(60), MinimizationOptions())
    assert (first.after, first.is_final) == ((3, 1_404), False)
    assert (last.after, last.minimal, last.is_final) == ((3, 705), True, True)


@pytest.mark.slow
def test_pipeline_stops_at_budget_on_treebank_grammar(corpus):
    text = (corpus / "treebank/wsj.pcfg").read_text()
    clock = count()
    text = write(read(text).grammar.strip_weights())
    suggestion = minimize_text(text, Budget(50_000, clock=lambda: next(clock)))
    assert next(clock) < 50_100
    assert not suggestion.learner.finished
    assert suggestion.learner.stop_reason == snapshot("the time budget ran out")
    assert suggestion.after.rules <= suggestion.before.rules


@pytest.mark.slow
@pytest.mark.parametrize("shard_index", range(BENCHMARK_SHARD_COUNT))
def test_pipeline_matches_benchmark_manifest(corpus, shard_index):
    with (corpus / "benchmark/manifest.tsv").open() as stream:
        rows = [row for row in csv.DictReader(stream, delimiter="\t") if row["lower_bound"]]
    assert len(rows) >= 139
    for row in rows[shard_index::BENCHMARK_SHARD_COUNT]:
        name = row["file"]
        suggestion = minimize_text((corpus / "benchmark" / name).read_text(), drop_unused=True)
        nonterminal_count, rule_count = suggestion.after
        assert int(row["lower_bound"]) <= suggestion.lower_bound <= nonterminal_count, name
        assert nonterminal_count <= int(row["reduced_nonterminals"]), name
        assert rule_count <= int(row["reduced_rules"]), name
        assert suggestion.minimal or name in BENCHMARKS_WITHOUT_PROOF, name
