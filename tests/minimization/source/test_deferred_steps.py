"""The steps and edits for a large grammar are built on request."""

import pickle

import pytest

from skeleta.budget import Budget
from skeleta.editing import apply_fix
from skeleta.errors import SkeletaError, UnsupportedEditError
from skeleta.lint.rules.reducible import iter_grammar_fixes
from skeleta.minimization import (
    MinimizationOptions,
    Suggestion,
    complete_suggestion,
    iter_suggestions,
)
from skeleta.minimization.source import driver, edits
from skeleta.syntax import read
from tests.minimization.support import (
    add_redundant_nonterminals,
    format_exact_grammar,
    generate_reduced_grammar,
)

LARGE_TEXT = "S -> A 'x' | B 'y' | C\nC -> 'z'\n" + "".join(
    f"{name} -> 'w{number}'\n" for name in "AB" for number in range(1_001)
)


def find_final_result(document):
    *_, result = iter_suggestions(document, Budget(60), MinimizationOptions())
    return result


@pytest.mark.parametrize("weighted", [False, True])
def test_completed_suggestion_equals_the_one_built_during_the_search(monkeypatch, weighted):
    deferred_count = 0
    for seed in range(24):
        grammar = add_redundant_nonterminals(
            generate_reduced_grammar(seed, weighted=weighted, max_nonterminals=4), seed, 2
        )
        text = format_exact_grammar(grammar)
        expected = find_final_result(read(text))
        with monkeypatch.context() as patch:
            patch.setattr(driver, "is_equivalence_affordable", lambda _: False)
            result = pickle.loads(pickle.dumps(find_final_result(read(text))))
        deferred_count += not isinstance(result, Suggestion)
        assert (result.summary, result.has_edits) == (expected.summary, expected.has_edits)
        assert complete_suggestion(read(text), result, Budget(60)) == expected
    assert deferred_count > 10


def test_deferred_suggestion_affects_only_rules_with_changed_symbols():
    document = read(LARGE_TEXT)
    result = find_final_result(document)
    assert not isinstance(result, Suggestion)
    affected = [index for index in range(6) if result.affects_rules(document.grammar, {index})]
    assert affected == [0, 1, 4, 5]
    assert not result.may_add_ambiguity


def test_steps_are_not_deferred_if_they_can_change_an_example_count():
    assert isinstance(find_final_result(read(f"#> 1 : w1 x\n{LARGE_TEXT}")), Suggestion)


def test_completion_follows_an_edit_that_leaves_the_grammar_unchanged():
    document = read(LARGE_TEXT)
    complete_suggestion(document, find_final_result(document), Budget(60))
    edited = document.reparse_text(f"# comment\n{LARGE_TEXT}")
    suggestion = complete_suggestion(edited, find_final_result(edited), Budget(60))
    assert suggestion.text.startswith("# comment\n")


def test_fix_reports_deferred_result_that_cannot_be_written(monkeypatch):
    def refuse_edit(*_):
        raise UnsupportedEditError("no spelling")

    document = read(LARGE_TEXT)
    [fix] = iter_grammar_fixes(document, find_final_result(document))
    monkeypatch.setattr(edits, "apply_grammar_edit", refuse_edit)
    with pytest.raises(SkeletaError, match="cannot be written: no spelling"):
        apply_fix(document, fix)
