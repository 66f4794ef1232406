import gc
import weakref

from skeleta.grammar import Terminal
from skeleta.syntax import HighlightKind, StatementRole, read
from skeleta.text.span import Position, Span
from tests.syntax.invariants import get_file_span, get_source_text

TEXT = """\
%start S
#N> 1 : owls
S -> N 'hoot' [0.7]  # mostly
   | [0.3] N N
N -> 'owls' [1.0]
"""


def test_rule_origin_has_span_of_each_part():
    document = read(TEXT)
    origin = document.get_rule_origin(1)
    assert origin.statement == Span(2, 0, 3, 14)
    spans = (origin.lhs, origin.body, *origin.symbols, origin.weight)
    texts = [get_source_text(document, span) for span in spans]
    assert texts == ["S", "[0.3] N N", "N", "N", "[0.3]"]
    assert document.start_declaration_span == Span(0, 7, 0, 8)
    assert document.roots == ("S", "N")


def test_find_occurrences_includes_examples_and_declaration():
    document = read(TEXT)
    occurrences = document.find_occurrences("N")
    assert [(item.span.start, item.role, item.rule_index) for item in occurrences] == [
        ((1, 1), "example", None),
        ((2, 5), "use", 0),
        ((3, 11), "use", 1),
        ((3, 13), "use", 1),
        ((4, 0), "definition", 2),
    ]
    assert [item.role for item in document.find_occurrences(Terminal("owls"))] == ["example", "use"]
    assert [item.symbol for item in document.find_occurrences_in(Span(3, 0, 3, 99))] == ["N", "N"]
    assert document.find_occurrence_at(Position(0, 8)).role == "start"
    assert document.find_occurrence_at(Position(2, 3)) is None
    assert document.find_occurrence_at(Position(99, 0)) is None


def test_find_rules_in_selects_by_body_or_lhs():
    document = read(TEXT)
    assert document.find_rules_in(Span(3, 8, 3, 8)) == [1]
    assert document.find_rules_in(Span(2, 0, 2, 0)) == [0, 1]
    assert document.find_rules_in(Span(3, 8, 4, 6)) == [1, 2]


def test_find_statement_gives_role_and_rules_on_every_line():
    document = read(f"{TEXT}???")
    statements = [document.find_statement(Position(line, 0)) for line in range(7)]
    assert [item and (item.role, item.name, list(item.rule_indices)) for item in statements] == [
        (StatementRole.DECLARATION, "S", []),
        None,
        (StatementRole.DEFINITION, "S", [0, 1]),
        (StatementRole.DEFINITION, "S", [0, 1]),
        (StatementRole.DEFINITION, "N", [2]),
        (StatementRole.INVALID, "", []),
        None,
    ]


def test_find_comments_separates_marker_from_text():
    document = read(f"{TEXT}  // two\n-- three")
    assert [(item.marker, item.text, item.is_own_line) for item in document.find_comments()] == [
        ("#", "N> 1 : owls", True),
        ("#", " mostly", False),
        ("//", " two", True),
        ("--", " three", True),
    ]
    assert [item.text for item in document.find_comments(Span(2, 0, 3, 0))] == [" mostly"]


def test_find_highlights_omits_example_lines():
    document = read(TEXT)
    highlights = document.find_highlights(get_file_span(document))
    assert [(get_source_text(document, span), kind) for span, kind in highlights] == [
        ("[0.7]", HighlightKind.WEIGHT),
        ("# mostly", HighlightKind.COMMENT),
        ("[0.3]", HighlightKind.WEIGHT),
        ("[1.0]", HighlightKind.WEIGHT),
    ]


def test_doc_comment_omits_rulers_examples_and_directives():
    text = (
        "# Title\n\n# ====\n# One\n#> a\n# skeleta: ignore[cycle]\n// Two\nS -> 'a'  # No\nT -> S"
    )
    document = read(text)
    assert [document.get_doc_comment(index) for index in (0, 1)] == [["One", "Two"], []]


def test_reparse_reuses_grammar_after_comment_edit():
    document = read(TEXT)
    assert document.reparse_text(TEXT) is document
    assert read(TEXT, document) is document
    assert document.reparse_text(TEXT.replace("mostly", "often")).grammar is document.grammar


def test_previous_version_is_freed_without_garbage_collection():
    gc.disable()
    try:
        document = read(TEXT)
        assert (document.errors, document.roots) == ((), ("S", "N"))
        parse_state = weakref.ref(document.parsed.parse_state)
        document = document.reparse_text(f"{TEXT}N -> 'mice' [0.0]\n")
        assert parse_state() is None
    finally:
        gc.enable()
