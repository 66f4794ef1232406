"""Navigating and editing Lark grammars."""

from contextlib import suppress
from itertools import product

import lark
import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.budget import UNLIMITED
from skeleta.editing.parser_conflicts import adds_conflicts
from skeleta.errors import SkeletaError
from skeleta.grammar import Terminal
from skeleta.ide.hover import describe_symbol
from skeleta.ide.navigation import find_definitions
from skeleta.ide.rename import find_rename_warning
from skeleta.refactor.rename import compute_rename_edits
from skeleta.syntax import format_document, read_source_file
from skeleta.text.lines import LineIndex
from skeleta.text.span import Position
from tests.syntax.notations.lark.helpers import SAMPLE, read_lark


def list_changed_lines(old, new):
    document = read_lark(SAMPLE)
    text = document.reparse(compute_rename_edits(document, old, new)).text
    lark.Lark(text, lexer="basic")
    return [line for line in text.splitlines() if line not in SAMPLE.splitlines()]


def test_rename_updates_templates_imports_and_terminals():
    assert list_changed_lines("value", "element") == snapshot(
        [
            '?start: "[" [_separated{element, ","}] "]" -> array',
            'element.2: NUMBER | STRING | "nil"i | start  # A value.',
            '!pair: KEY ":" element? \\',
            '%extend element: "<" MARK ">"',
            "//element> 12.5",
        ]
    )
    assert list_changed_lines("_separated", "_list") == snapshot(
        [
            '?start: "[" [_list{value, ","}] "]" -> array',
            "_list{item, separator}: item (separator item)*",
        ]
    )
    assert list_changed_lines(Terminal("STRING"), "TEXT") == snapshot(
        [
            'value.2: NUMBER | TEXT | "nil"i | start  # A value.',
            "%import common.ESCAPED_STRING -> TEXT",
        ]
    )
    assert list_changed_lines(Terminal("COLON"), "SEPARATOR") == snapshot(['SEPARATOR: ":"'])
    with pytest.raises(SkeletaError, match="import `NUMBER` in a statement of its own"):
        list_changed_lines(Terminal("NUMBER"), "NUM")


@pytest.mark.parametrize(
    ("use", "line"), [("SEMICOLONS)", 10), ("_separated{v", 7), ("NUMBER |", 13)]
)
def test_definition_of_terminal_template_and_import(use, line):
    position = LineIndex(SAMPLE).get_position(SAMPLE.index(use))
    assert [span.line for span in find_definitions(read_lark(SAMPLE), position)] == [line]


def test_hover_shows_the_declaration_of_a_template_or_terminal():
    document = read_lark(SAMPLE)
    template = "```lark\n_separated{item, separator}: item (separator item)*\n```"
    assert describe_symbol(document, "_separated") == [template]
    assert (
        describe_symbol(document, Terminal("SEMICOLONS"))[0] == "```lark\nSEMICOLONS.2: /;;+/\n```"
    )


def test_edits_that_remove_a_visible_name_say_so():
    document = read_lark('start: a b\na: "x" | "y"\nb: "x" | "y"\nunused: "z"\n_hidden: "w"\n')
    fixes = [fix for diagnostic in skeleta.check(document) for fix in diagnostic.fixes]
    assert list(dict.fromkeys(fix.title for fix in fixes if not fix.safe)) == snapshot(
        [
            "Delete `unused` and what only it uses (a transformer can see `unused`)",
            "Delete all unreachable rules (a transformer can see `unused`)",
            "Delete `_hidden` and what only it uses",
            "Replace `b` with `a` (removes names that a transformer may use)",
            "Keep `b` apart",
            "Minimize the whole grammar: 5 → 4 nonterminals, 7 → 5 rules (removes names that a transformer may use)",
            "Minimize the whole grammar, and delete 2 unused rules (removes names that a transformer may use)",
        ]
    )
    source_file = read_source_file(document.text, document.info)
    assert find_rename_warning(source_file, Position(1, 0)) == snapshot(
        "A transformer or visitor can see `a`, which this edit renames. Update that code too."
    )
    assert find_rename_warning(source_file, Position(4, 0)) is None


def compute_shape(tree):
    return tuple(map(compute_shape, tree.children)) if isinstance(tree, lark.Tree) else tree


def index_lark_shapes(text):
    """Return the unlabeled tree that Lark's LALR parser builds for each short sentence."""
    parser = lark.Lark(text, parser="lalr")
    shapes = {}
    for length in range(5):
        for sentence in map("".join, product("abc", repeat=length)):
            with suppress(lark.UnexpectedInput):
                shapes[sentence] = compute_shape(parser.parse(sentence))
    return shapes


@pytest.mark.parametrize(
    ("text", "nonterminal_count"),
    [
        ('start: A x | B _y\nx: A | "c" B\n_y: A | "c" B\n', 3),
        ('start: A x | B y\nx: A | "c" B\n?y: A | "c" B\n', 3),
        ("start: A _x | B y\n_x: A | B B\n?y: A | B B\n", 3),
        ("start: A x | A _y\nx: A\n_y: B\n", 3),
        ("start: A x | B y\nx: A [B]\ny: A B?\n", 3),
        ("start: A x | B y\nx: A [B]\ny: A [B]\n", 2),
        ("start: A x | B y\n?x: A | B B\n?y: A | B B\n", 2),
        ("start: A _x | B _y\n_x: A | B B\n_y: A | B B\n", 2),
        ('start: B B x | A x | A y\nx: "c" | A\ny: B | "c" y\n', 3),
    ],
)
def test_edits_keep_the_sentences_and_tree_shapes_of_lark(text, nonterminal_count):
    terminals = 'A: "a"\nB: "b"\n'
    document = read_lark(text.replace(" ", "  ") + terminals)
    minimized_text = skeleta.minimize(document).text
    assert read_lark(minimized_text).grammar.size.nonterminals == nonterminal_count
    name = document.grammar.nonterminals[1]
    renamed_text = document.reparse(compute_rename_edits(document, name, f"{name}2")).text
    expected_shapes = index_lark_shapes(document.text)
    assert expected_shapes
    for edited_text in (minimized_text, renamed_text, format_document(document)):
        assert index_lark_shapes(edited_text) == expected_shapes


def test_minimize_adds_no_conflict_if_the_parser_is_unknown():
    text = 'start: A x B | A y "c"\nx: A | B\ny: A | B B\nA: "a"\nB: "b"\n'
    conflicting_text = text.replace('y "c"', "y B")
    assert adds_conflicts(read_lark(text), conflicting_text, UNLIMITED)
    more_conflicts_text = conflicting_text.replace("B B", "B")
    assert not adds_conflicts(read_lark(conflicting_text), more_conflicts_text, UNLIMITED)
