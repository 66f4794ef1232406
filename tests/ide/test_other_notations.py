"""Editor features on a notation that shares no syntax with NLTK's, and on embedded grammars."""

import pytest
from inline_snapshot import snapshot

from skeleta import lint
from skeleta.budget import UNLIMITED
from skeleta.ide import hover
from skeleta.ide.call_hierarchy import find_incoming_calls, find_outgoing_calls
from skeleta.ide.code_actions import CodeActionKind, compute_action_edits, compute_code_actions
from skeleta.ide.completion import compute_completions
from skeleta.ide.folding import compute_folding_ranges
from skeleta.ide.formatting import format_source_file
from skeleta.ide.navigation import find_definitions, find_references
from skeleta.ide.rename import rename_symbol
from skeleta.ide.save_example import save_example
from skeleta.ide.semantic_tokens import compute_semantic_tokens
from skeleta.ide.symbols import iter_document_symbols
from skeleta.ide.workspace_symbols import search_file
from skeleta.syntax import SymbolInfo, SymbolKind
from tests.ide.fixtures import parse_fixture
from tests.syntax.support import embed_grammars

TOY_GRAMMAR = """\
;> owls hoot
S <- $0N V .  V <- "hoot" .
; Who does it.
N <- "owls"
   / "mice" ."""
OTHER_GRAMMAR = "S -> N\nN -> 'bats'"


def parse_embedded_fixture(toy_text):
    text = embed_grammars(other=("nltk", OTHER_GRAMMAR), birds=("toy", toy_text))
    return parse_fixture(text, "g.blocks")


@pytest.fixture(params=["plain", "embedded"])
def parse_toy_fixture(request):
    if request.param == "plain":
        return lambda text: parse_fixture(text, "g.toy")
    return parse_embedded_fixture


@pytest.fixture
def toy(parse_toy_fixture):
    return parse_toy_fixture(TOY_GRAMMAR)


def mark_spans(fixture, spans):
    return [line.removeprefix("  | ") for line in fixture.mark_spans(spans)]


def list_actions(fixture, *kinds):
    documents = fixture.source_file.documents
    diagnostics = {document.key: lint.run_fast_checks(document) for document in documents}
    return compute_code_actions(fixture.source_file, fixture.span, diagnostics, frozenset(), kinds)


def test_navigation_stays_in_grammar(toy):
    assert mark_spans(toy, find_definitions(toy.document, toy.position)) == ['«N» <- "owls"']
    spans = [reference.span for reference in find_references(toy.document, toy.position)]
    assert mark_spans(toy, spans) == ['S <- «N» V .  V <- "hoot" .', '«N» <- "owls"']


def test_call_hierarchy_separates_statements_on_one_line(toy):
    assert [call.symbol.name for call in find_outgoing_calls(toy.document, "S")] == ["N", "V"]
    assert [call.symbol.name for call in find_incoming_calls(toy.document, "V")] == ["S"]


def test_outline_and_folding_follow_statements(toy):
    symbols = list(iter_document_symbols(toy.document))
    assert [toy.get_text(symbol.name_span) for symbol in symbols] == ["S", "V", "N"]
    line = symbols[-1].span.line
    assert compute_folding_ranges(toy.document) == [(line, line + 1, False)]


def test_hover_uses_notation_printer(toy):
    assert hover.describe_symbol(toy.document, "N")[:2] == snapshot(
        [
            """\
```toy
N <- "owls"
N <- "mice"
```\
""",
            "Who does it.",
        ]
    )


def test_semantic_tokens_use_notation_highlights(parse_toy_fixture):
    fixture = parse_toy_fixture('$0S <- "a" {1.0} . ; note')
    tokens = compute_semantic_tokens(fixture.document, 0, len(fixture.source_file.lines) - 1)
    assert [(fixture.get_text(token.span), token.kind.name) for token in tokens] == snapshot(
        [("S", "PRETERMINAL"), ('"a"', "TERMINAL"), ("{1.0}", "WEIGHT"), ("; note", "COMMENT")]
    )


def test_completion_uses_notation_context(parse_toy_fixture):
    fixture = parse_toy_fixture('S <- No$0 .  Noun <- "north" .')
    context = fixture.document.get_completion_context(fixture.position)
    completions = compute_completions(fixture.document, UNLIMITED, context)
    assert fixture.get_text(completions.span) == "No"
    assert [item.label for item in completions.items] == snapshot(["Noun", '"north"'])


def test_rename_stays_in_grammar(toy, parse_toy_fixture):
    expected = parse_toy_fixture(TOY_GRAMMAR.replace("N", "Noun")).source_file.text
    assert toy.apply_edits(rename_symbol(toy.source_file, toy.position, "Noun")) == expected


def test_saved_example_uses_notation_comment(toy, parse_toy_fixture):
    edits, _ = save_example(toy.document, UNLIMITED, "mice hoot")
    expected = TOY_GRAMMAR.replace("hoot\n", "hoot\n;> 1 : mice hoot\n")
    assert toy.apply_edits(edits) == parse_toy_fixture(expected).source_file.text


def test_refactoring_is_written_in_notation(toy):
    [action] = list_actions(toy, "refactor.inline")
    document = toy.document.reparse(compute_action_edits(toy.source_file, action.fixes))
    assert list(map(document.printer.format_rule, document.grammar.rules)) == snapshot(
        ['S <- "owls" V', 'S <- "mice" V', 'V <- "hoot"']
    )


def test_actions_require_notation_capabilities():
    text = 'S <- $0N / N .  N <- "owls" .'
    assert {action.kind for action in list_actions(parse_fixture(text, "g.toy"))} == snapshot(
        {CodeActionKind.INLINE, CodeActionKind.FIX_ALL}
    )
    assert list_actions(parse_fixture(text, "g.rtoy")) == []


def test_fix_all_covers_every_grammar():
    def build_text(nltk_text, toy_text):
        return embed_grammars(a=("nltk", nltk_text), b=("toy", toy_text))

    fixture = parse_fixture(build_text("S -> 'a' | 'a'", 'S <- "b" / "b" .'), "g.blocks")
    [action] = list_actions(fixture, "source.fixAll")
    edits = compute_action_edits(fixture.source_file, action.fixes)
    assert fixture.apply_edits(edits) == build_text("S -> 'a'", 'S <- "b" .')


def test_formatting_skips_only_invalid_grammar():
    def build_text(valid_text):
        return embed_grammars(a=("nltk", "S  ->  'a"), b=("nltk", valid_text))

    fixture = parse_fixture(build_text("S  ->  'b'\n"), "g.blocks")
    edits, warnings = format_source_file(fixture.source_file)
    assert fixture.apply_edits(edits) == build_text("S -> 'b'\n")
    assert warnings == snapshot(
        [
            "Cannot format the grammar: syntax error in line 3: the quote of `'a` is never closed: write `'a'`."
        ]
    )


def test_symbol_search_covers_every_grammar():
    fixture = parse_embedded_fixture(TOY_GRAMMAR)
    spans = [symbol.name_span for symbol in search_file(fixture.source_file, "n")]
    assert mark_spans(fixture, spans) == ["«N» -> 'bats'", '«N» <- "owls"']


def test_helper_nonterminals_are_hidden(monkeypatch):
    fixture = parse_fixture("S -> $0H\nH -> 'a'\n")
    document = fixture.document
    kinds = {"S": SymbolKind.NONTERMINAL, "H": SymbolKind.HELPER}
    monkeypatch.setattr(document, "get_symbol_info", lambda name: SymbolInfo(kinds[name], name))
    completions = compute_completions(
        document, UNLIMITED, document.get_completion_context(fixture.position)
    )
    assert [item.label for item in completions.items] == ["S"]
    assert [symbol.name for symbol in iter_document_symbols(document)] == ["S"]
    assert [symbol.name for symbol in search_file(fixture.source_file, "")] == ["S"]
