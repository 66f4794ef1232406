"""Hints that depend on whether a grammar describes a programming language."""

import pytest

from tests.lint.helpers import compute_diagnostics

OPERANDS = "'ID' | 'INT' | 'REAL' | '-' 'INT'"


def build_grammar(uses, definitions, *, is_programming_language):
    """Surround `uses` with 30 other statements, whose terminals are token names or words."""
    words = [first + second for first in "bcdfgh" for second in "aeiou"]
    if is_programming_language:
        terminals = [f"TOKEN_{word.upper()}" for word in words]
    else:
        terminals = [word * 2 for word in words]
    names = [f"statement_{word}" for word in words]
    statements = [f"{name} -> '{word}'" for name, word in zip(names, terminals, strict=True)]
    return "\n".join([f"program -> {uses} | {' | '.join(names)}", *definitions, *statements])


def count_diagnostics(code, uses, definitions):
    """Return the counts for a programming language and for a natural language."""
    return tuple(
        len(
            compute_diagnostics(
                build_grammar(uses, definitions, is_programming_language=flag), code
            )
        )
        for flag in (True, False)
    )


@pytest.mark.parametrize(
    ("original", "copy", "expected_counts"),
    [
        ("union_list", "minus_list", (0, 1)),
        ("unions", "minus_part", (0, 1)),
        ("field8", "field16", (0, 1)),
        ("union_operand", "minus_operand", (1, 1)),
        ("operand", "minus_operand", (1, 1)),
        ("int_list", "minus_list", (1, 1)),
        ("union_list", "union_list2", (1, 1)),
        ("union_list", "values", (1, 1)),
    ],
)
def test_reducible_requires_an_accurate_name(original, copy, expected_counts):
    uses = f"'UNION' {original} | 'MINUS' {copy}"
    definitions = [f"{original} -> {OPERANDS}", f"{copy} -> {OPERANDS}"]
    assert count_diagnostics("reducible", uses, definitions) == expected_counts


def test_reducible_reports_separate_constructs_that_conflict():
    uses = "'SET' union_list ':' 'UNION' | 'SET' minus_list ':' 'MINUS'"
    definitions = [f"union_list -> {OPERANDS}", f"minus_list -> {OPERANDS}"]
    assert count_diagnostics("reducible", uses, definitions) == (1, 1)


@pytest.mark.parametrize(
    ("copy", "expected_counts"),
    [("package_item", (0, 1)), ("package", (0, 1)), ("block_item2", (1, 1)), ("entry", (1, 1))],
)
def test_near_duplicate_ignores_separate_constructs(copy, expected_counts):
    uses = f"'BLOCK' block_item | 'PACKAGE' {copy}"
    definitions = [f"block_item -> {OPERANDS} | 'STRING'", f"{copy} -> {OPERANDS}"]
    assert count_diagnostics("near-duplicate", uses, definitions) == expected_counts


@pytest.mark.parametrize(
    ("first", "second", "expected_counts"),
    [("width", "color", (0, 1)), ("sg", "pl", (1, 1)), ("a", "b", (1, 1))],
)
def test_unenforced_distinction_ignores_separate_constructs(first, second, expected_counts):
    uses = f"border_{first} ';' | border_{second} ';'"
    definitions = [f"border_{first} -> 'X' 'INT'", f"border_{second} -> 'Y' 'ID'"]
    assert count_diagnostics("unenforced-distinction", uses, definitions) == expected_counts


@pytest.mark.parametrize(
    ("original", "copy", "expected_counts"),
    [("walled", "secret", (0, 1)), ("m_flag", "o_flag", (1, 1)), ("walled", "walled2", (1, 1))],
)
def test_reducible_ignores_coincidence_of_few_tokens(original, copy, expected_counts):
    uses = f"'ROOM' {original} | 'DOOR' {copy}"
    definitions = [f"{name} -> 'BOOLEAN' | 'RANDOM'" for name in (original, copy)]
    assert count_diagnostics("reducible", uses, definitions) == expected_counts
