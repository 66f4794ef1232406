"""Edits for one finding, and for a suggestion together with the deletion of unused rules."""

import pickle

import pytest

from skeleta.budget import Budget
from skeleta.errors import SkeletaError
from skeleta.minimization import (
    CopyFinding,
    MinimizationOptions,
    compute_edits_without_unused_rules,
    compute_finding_edits,
    iter_suggestions,
)
from skeleta.syntax import read
from skeleta.text.edit import apply_edits
from tests.minimization.support import (
    add_redundant_nonterminals,
    find_extended_names,
    format_exact_grammar,
    generate_reduced_grammar,
    have_same_skeletons,
    minimize_document,
)
from tests.oracles import enumerate_skeletons

OPTIONS = MinimizationOptions()


@pytest.mark.parametrize("weighted", [False, True])
def test_finding_edits_preserve_skeletons_and_probabilities(weighted):
    finding_count = 0
    for seed in range(40):
        grammar = generate_reduced_grammar(seed, weighted=weighted, max_nonterminals=4)
        grammar = add_redundant_nonterminals(grammar, seed, 3)
        if len(grammar.rules) >= 30:
            continue
        document = read(format_exact_grammar(grammar))
        *_, suggestion = iter_suggestions(document, Budget(60), OPTIONS, findings="included")
        for finding in pickle.loads(pickle.dumps(suggestion.findings)):
            fixed = document.reparse(compute_finding_edits(document, finding, OPTIONS)).grammar
            assert fixed.size.is_smaller_than(grammar.size)
            assert have_same_skeletons(grammar, fixed)
            assert find_extended_names(grammar, fixed) == set()
            if weighted:
                expected = pytest.approx(enumerate_skeletons(grammar, 4))
                assert enumerate_skeletons(fixed, 4) == expected
            finding_count += 1
    assert finding_count > 10


def test_finding_edits_reject_invalid_finding():
    with pytest.raises(SkeletaError, match="the fix changes the skeletons"):
        compute_finding_edits(
            read("S -> A B\nA -> 'a'\nB -> 'b'\n"), CopyFinding({"B": "A"}), OPTIONS
        )


def test_finding_edits_leave_repeated_rules():
    document = read("S -> A B | 'x' | 'x'\nA -> 'a' | 'b'\nB -> 'a' | 'b'\n")
    edits = compute_finding_edits(document, CopyFinding({"B": "A"}), OPTIONS)
    assert apply_edits(document.text, edits) == "S -> A A | 'x' | 'x'\nA -> 'a' | 'b'\n"


def test_edits_without_unused_rules_include_suggestion():
    document = read("S -> A 'x' | B 'y' | Loop\nA -> 'a'\nB -> 'a'\nLoop -> Loop\nSpare -> B\n")
    edits = compute_edits_without_unused_rules(document, minimize_document(document))
    assert apply_edits(document.text, edits) == "S -> B 'x' | B 'y'\nB -> 'a'\n"
