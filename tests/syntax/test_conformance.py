"""The contract of `skeleta.syntax.protocol`, for each registered notation in each kind of host.

To cover a new notation, add its spelling of the sample grammar to `SAMPLES`. A notation whose
terminals are characters cannot spell it, and is covered by `ebnf/test_character_notations.py`.
"""

from fractions import Fraction
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.grammar import FeatureGrammar

from skeleta.api.nltk_objects import convert_from_nltk_grammar
from skeleta.editing import apply_grammar_edit
from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.syntax import (
    CompletionKind,
    OccurrenceRole,
    SourceInfo,
    build_accept_edits,
    build_example_edits,
    build_suppression_edits,
    format_accept_key,
    format_document,
    read_source_file,
    registry,
)
from skeleta.text.span import Position
from tests.syntax import invariants
from tests.syntax.invariants import get_file_span, get_source_text
from tests.syntax.spellings import read_with_nltk, round_weights
from tests.syntax.support import (
    RENAME_ONLY_TOY,
    TOY,
    embed_grammars,
    read_embedded,
    register_test_syntax,
)

OWLS, MICE, HOOT, AND = map(Terminal, ["owls", "mice", "hoot", "and"])
GRAMMAR = Grammar(
    "S",
    (
        Rule("S", ("N", "V")),
        Rule("N", (OWLS,)),
        Rule("N", (MICE,)),
        Rule("N", ("N", AND, "N")),
        Rule("V", (HOOT,)),
        Rule("V", ()),
    ),
)
TOY_SAMPLE = """\
; A clause.
S <- N V .  N <- "owls" / "mice"
   / N "and" N .
;> owls hoot
;N> 1 : mice
  V <- "hoot" / .
"""
SAMPLES = {
    "nltk": """\
# A clause.
S -> N V
N -> 'owls' | 'mice' \\
   | N 'and' N
#> owls hoot
#N> 1 : mice
  V -> 'hoot' |
""",
    "features": """\
# A clause.
S -> N[NUM=?n] V[NUM=?n]
N[NUM=pl] -> 'owls' | 'mice' \\
   | N 'and' N
#> owls hoot
#N> 1 : mice
  V[+FIN] -> 'hoot' |
""",
    TOY.name: TOY_SAMPLE,
    RENAME_ONLY_TOY.name: TOY_SAMPLE,
}
"""`GRAMMAR` with the doc comment "A clause.", two examples, and an unformatted last line."""


def get_backbone(grammar):
    return Grammar(grammar.start, grammar.rules)


def read_backbone_with_nltk(text):
    grammar = convert_from_nltk_grammar(FeatureGrammar.fromstring(text))
    return round_weights(get_backbone(grammar))


REFERENCE_READERS = {"features": read_backbone_with_nltk, "nltk": read_with_nltk}
"""For each notation that has a reference implementation, its reading of a text as `rounded`."""

WORD_NOTATIONS = [
    item for item in registry.NOTATIONS if item.name not in ("abnf", "bison", "gbnf", "lark")
]
NEIGHBOR = ("nltk", "Other -> 'x'  # skeleta: ignore-file[cycle]")
HALF = Fraction(1, 2)
EDITS = {
    "rename_nonterminal": GrammarEdit(rename={"N": "Noun", "S": "Top"}),
    "rename_terminal": GrammarEdit(rename={OWLS: Terminal("barn owls")}),
    "delete_alternative": GrammarEdit({2: []}),
    "delete_first_statement": GrammarEdit({0: []}),
    "add_rule": GrammarEdit(append=[Rule("V", ("V", "Adv")), Rule("Adv", (Terminal("now"),))]),
    "replace_rule": GrammarEdit({3: [Rule("N", ("N", "Rest")), Rule("Rest", (AND, "N"))]}),
    "set_weight": GrammarEdit({4: [Rule("V", (HOOT,), HALF)], 5: [Rule("V", (), HALF)]}),
    "set_start": GrammarEdit(start="V"),
}


def read_plain(notation, text):
    with register_test_syntax():
        return read_source_file(text, SourceInfo(notation=notation.name)).get_document()


def read_in_block(notation, text):
    file_text = embed_grammars(before=NEIGHBOR, sample=(notation.name, text), after=NEIGHBOR)
    return read_embedded(file_text).get_document("sample")


@pytest.fixture(
    scope="module", params=[*WORD_NOTATIONS, TOY, RENAME_ONLY_TOY], ids=lambda item: item.name
)
def notation(request):
    return request.param


@pytest.fixture(scope="module", params=[read_plain, read_in_block], ids=["plain", "embedded"])
def read_document(request, notation):
    return partial(request.param, notation)


@pytest.fixture
def document(notation, read_document):
    return read_document(SAMPLES[notation.name])


def assert_only_region_changed(document, edited):
    """The file differs only in the region, and its result equals a fresh reading."""
    reader = read_plain if document.region.is_entire_file else read_in_block
    expected = reader(document.notation, edited.region.text)
    assert edited.text == expected.text
    assert invariants.capture_state(edited) == invariants.capture_state(expected)


def test_document_has_grammar_and_directives(document):
    assert get_backbone(document.grammar) == GRAMMAR
    assert (document.errors, document.roots) == ((), ("S", "N"))
    assert [(item.start, item.words, item.expected) for item in document.examples] == [
        (None, ("owls", "hoot"), True),
        ("N", ("mice",), 1),
    ]
    assert document.get_doc_comment(0) == ["A clause."]
    assert document.get_doc_comment(4) == []
    assert document.find_suppressed_rules("cycle") == []


def test_occurrence_text_equals_symbol(document):
    occurrences = document.find_occurrences_in(get_file_span(document))
    assert len(occurrences) == 15
    for symbol, span, role, _ in occurrences:
        if role is OccurrenceRole.EXAMPLE and isinstance(symbol, Terminal):
            assert get_source_text(document, span) == symbol.word
        else:
            assert get_source_text(document, span) == document.printer.format_source_symbol(symbol)


def test_every_prefix_is_readable(notation, read_document):
    sample = SAMPLES[notation.name]
    for length in range(len(sample) + 1):
        invariants.check_document(read_document(sample[:length]))


@given(data=st.data())
def test_mutated_text_satisfies_invariants(notation, read_document, data):
    sample = SAMPLES[notation.name]
    offsets = st.integers(0, len(sample))
    start, source = data.draw(offsets), data.draw(offsets)
    removed_count, inserted_count = data.draw(st.tuples(st.integers(0, 8), st.integers(0, 8)))
    inserted_text = sample[source : source + inserted_count]
    mutated = sample[:start] + inserted_text + sample[start + removed_count :]
    invariants.check_document(read_document(mutated))
    invariants.check_incremental(sample, mutated, read_document)
    invariants.check_formatting(mutated, read_document)
    invariants.check_rewriting(mutated, read_document)


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_edit_round_trips_or_is_refused_by_capability(document, edit):
    if edit.required_capabilities not in document.capabilities:
        assert not document.can_apply(edit)
        with pytest.raises(UnsupportedEditError, match="cannot make this edit in"):
            apply_grammar_edit(document, edit)
        return
    edits, edited = apply_grammar_edit(document, edit)
    expected = edit.apply_to(GRAMMAR)
    assert (edited.grammar.start, edited.errors) == (expected.start, ())
    assert sorted(edited.grammar.rules, key=str) == sorted(expected.rules, key=str)
    assert [item.words[0] for item in edited.examples] == [edit.rename_symbol(OWLS).word, "mice"]
    assert "A clause." in invariants.list_comment_texts(edited)
    assert document.reparse(edits).text == edited.text
    assert_only_region_changed(document, edited)


def test_directives_round_trip_or_are_refused_by_capability(document):
    if EditCapability.COMMENT not in document.capabilities:
        with pytest.raises(UnsupportedEditError, match="cannot write comments in"):
            build_example_edits(document, ["mice"])
        return
    key = format_accept_key([GRAMMAR.rules[3]])
    edited = document.reparse(build_example_edits(document, ["mice", "hoot"], expected=1))
    edited = edited.reparse(
        build_suppression_edits(edited, "cycle", edited.get_rule_origin(2).body)
    )
    edited = edited.reparse(build_accept_edits(edited, key, edited.get_rule_origin(3).body))
    assert edited.grammar == document.grammar
    assert (edited.examples[-1].words, edited.examples[-1].expected) == (("mice", "hoot"), 1)
    assert edited.find_suppressed_rules("cycle") == [1, 2, 3]
    assert edited.is_accepted("N -> N 'and' N")
    assert_only_region_changed(document, edited)

    _, renamed = apply_grammar_edit(edited, GrammarEdit(rename={"N": "Noun"}))
    assert renamed.is_accepted("Noun -> Noun 'and' Noun")
    _, deleted = apply_grammar_edit(edited, GrammarEdit({1: [], 2: [], 3: []}))
    assert not any("skeleta:" in text for text in invariants.list_comment_texts(deleted))


def test_formatting_follows_capability(document):
    formatted = document.reparse_text(format_document(document))
    assert (formatted.text != document.text) == (EditCapability.FORMAT in document.capabilities)
    assert formatted.grammar == document.grammar
    assert_only_region_changed(document, formatted)


def test_completion_context_depends_on_position(document):
    use = document.get_rule_origin(0).symbols[1]
    context = document.get_completion_context(use.end)
    assert (context.kind, context.span, context.prefix) == (CompletionKind.SYMBOL, use, "V")
    word = document.examples[0].word_spans[1]
    context = document.get_completion_context(Position(word.line, word.column + 2))
    assert (context.kind, context.span.start) == (CompletionKind.SENTENCE, word.start)
    assert (context.prefix, context.preceding_words) == ("ho", ("owls",))
    assert document.get_completion_context(document.find_comments()[0].span.end) is None


@pytest.mark.parametrize("registered", WORD_NOTATIONS, ids=lambda item: item.name)
def test_grammar_agrees_with_reference_implementation(registered):
    read_reference = REFERENCE_READERS[registered.name]
    assert read_reference(SAMPLES[registered.name]) == round_weights(GRAMMAR)
    if registered.exporter:
        assert read_reference(registered.exporter.write_grammar(GRAMMAR)) == round_weights(GRAMMAR)
