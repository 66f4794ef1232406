"""The author's choices: the level, kept names, a subset of the steps, and new names."""

from random import Random

import pytest

from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError, SkeletaError
from skeleta.minimization import select_steps
from skeleta.syntax import read
from tests.minimization.support import (
    add_redundant_nonterminals,
    assert_nothing_discarded,
    find_extended_names,
    format_exact_grammar,
    generate_reduced_grammar,
    have_same_skeletons,
    minimize_document,
    minimize_text,
)
from tests.oracles import enumerate_skeletons

STATEMENTS = """\
S -> Select | Drop | Alter
Select -> 'select' Columns
Drop -> 'drop' Tables
Alter -> 'alter' Tables
Columns -> 'name' | Columns ',' 'name'
Tables -> 'name' | Tables ',' 'name'
"""


def select_in_text(text, budget=None, **selection):
    document = read(text)
    return select_steps(document, minimize_document(document), budget or Budget(60), **selection)


def iter_reducible_grammars(count, weighted):
    for seed in range(count):
        grammar = generate_reduced_grammar(seed, weighted=weighted, max_nonterminals=4)
        grammar = add_redundant_nonterminals(grammar, seed, count=2 + seed % 2)
        if len(grammar.rules) < 30:
            yield grammar, Random(seed)


def assert_valid_result(grammar, suggestion):
    assert have_same_skeletons(grammar, suggestion.grammar)
    assert find_extended_names(grammar, suggestion.grammar) == set()
    if grammar.is_weighted:
        expected = pytest.approx(enumerate_skeletons(grammar, 4))
        assert enumerate_skeletons(suggestion.grammar, 4) == expected
    savings = [sum(step.saving[index] for step in suggestion.steps) for index in (0, 1)]
    assert savings == [old - new for old, new in zip(grammar.size, suggestion.after, strict=True)]
    assert_nothing_discarded(suggestion)


@pytest.mark.parametrize("weighted", [False, True])
def test_random_selection_preserves_skeletons_and_names(weighted):
    partial_count = 0
    for grammar, random in iter_reducible_grammars(30, weighted):
        document = read(format_exact_grammar(grammar))
        suggestion = minimize_document(document)
        assert select_steps(document, suggestion, Budget(60)).text == suggestion.text
        step_ids = [step.id for step in suggestion.steps]
        selected = select_steps(
            document, suggestion, Budget(60), only=random.sample(step_ids, len(step_ids) // 2)
        )
        assert_valid_result(grammar, selected)
        partial_count += len(selected.steps) < len(step_ids)
    assert partial_count > 3


@pytest.mark.parametrize("weighted", [False, True])
def test_kept_nonterminal_retains_its_name_and_skeletons(weighted):
    for grammar, random in iter_reducible_grammars(25, weighted):
        name = random.choice(grammar.nonterminals)
        suggestion = minimize_text(format_exact_grammar(grammar), keep=(name,))
        assert_valid_result(grammar, suggestion)
        assert have_same_skeletons(grammar, suggestion.grammar, [(name, name)])
        assert name not in {*suggestion.renames, *suggestion.renames.values()}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pl-java-0", "real-go"])
def test_each_step_of_real_grammar_applies_with_its_dependencies(corpus, name):
    document = read((corpus / f"benchmark/{name}.cfg").read_text())
    suggestion = minimize_document(document)
    for step in suggestion.steps:
        selected = select_steps(document, suggestion, Budget(60), only=[step.id])
        assert selected.after < suggestion.before
        assert len(selected.steps) < len(suggestion.steps)


def test_level_duplicates_leaves_interchangeable_nonterminals():
    suggestion = minimize_text(STATEMENTS, level="duplicates")
    assert suggestion.renames == {"Columns": "Tables"}
    assert minimize_text(suggestion.text, level="duplicates").summary == "no duplicates found"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Select", {"Columns": "Tables", "Drop": "Drop_or_Alter", "Alter": "Drop_or_Alter"}),
        ("Columns", dict.fromkeys(["Select", "Drop", "Alter"], "Select_or_Drop_or_Alter")),
    ],
)
def test_keep_holds_back_one_name(name, expected):
    assert minimize_text(STATEMENTS, keep=(name,)).renames == expected
    text = STATEMENTS.replace(f"\n{name} ->", f"\n# skeleta: keep\n{name} ->")
    assert minimize_text(text).renames == expected


def test_keep_allows_merges_in_the_rules_of_the_name():
    assert minimize_text(STATEMENTS, keep=("S",)).text == minimize_text(STATEMENTS).text


def test_keep_rejects_undefined_name():
    with pytest.raises(SkeletaError, match="cannot keep `Insert`: the grammar defines no such"):
        minimize_text(STATEMENTS, keep=("Insert",))


def test_selection_adds_required_steps_with_a_note():
    text = "S -> A 'x' | B 'y'\nA -> C 'a' | 'b'\nB -> D 'a' | 'b'\nC -> 'c'\nD -> 'c'\n"
    assert select_in_text(text, only=[1]).renames == {"D": "C"}
    selected = select_in_text(text, only=[2])
    assert selected.renames == {"D": "C", "B": "A"}
    assert selected.notes == ("Also applied step 1, which the selection requires.",)


def test_empty_selection_changes_nothing():
    assert select_in_text(STATEMENTS + "S -> Drop\n", only=[]).edits == ()


def test_selection_leaves_unselected_repeated_rule():
    text = "S -> A 'x' [0.25] | A 'x' [0.25] | B 'y' [0.5]\nA -> 'a' [1]\nB -> 'a' [1]\n"
    assert select_in_text(text, only=[2]).text == (
        "S -> A 'x' [0.25] | A 'x' [0.25] | A 'y' [0.5]\nA -> 'a' [1]\n"
    )
    assert select_in_text(text, only=[1]).after == (3, 4)


def test_chosen_names_replace_suggested_names():
    assert select_in_text(STATEMENTS, names={1: "Columns", 2: "Statement"}).text == (
        "S -> Statement\n"
        "Statement -> 'select' Columns\nStatement -> 'drop' Columns\nStatement -> 'alter' Columns\n"
        "Columns -> 'name' | Columns ',' 'name'\n"
    )


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"only": [3]}, "there is no step 3: the suggestion has 2 steps"),
        ({"only": [1], "names": {2: "X"}}, "step 2 has a new name, but is not selected"),
        ({"names": {2: "Select"}}, "`Select` is the name of a nonterminal with other skeletons"),
        ({"names": {1: "S"}}, "`S` is the name of a nonterminal with other skeletons"),
        ({"names": {1: "X", 2: "X"}}, "2 nonterminals would be named `X`"),
        ({"names": {1: ["X", "Y"]}}, "step 1 has 1 name to choose, not 2"),
        ({"names": {1: " "}}, "the new name is empty"),
        ({"names": {1: "a -> b"}}, "cannot be the name of a nonterminal"),
    ],
)
def test_selection_rejects_invalid_choice(selection, message):
    with pytest.raises(SkeletaError, match=message):
        select_in_text(STATEMENTS, **selection)


def test_selection_does_not_rename_start_symbol():
    with pytest.raises(SkeletaError, match="the start symbol keeps its name"):
        select_in_text("S -> 'a' T | 'b'\nT -> 'a' S | 'b'\n", names={1: "X"})


def test_selection_is_not_returned_unverified():
    with pytest.raises(OutOfBudgetError, match="the selected steps were not verified"):
        select_in_text(STATEMENTS, Budget(0), only=[1])
