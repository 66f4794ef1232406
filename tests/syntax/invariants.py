"""Invariants that hold for any text. The property tests and the fuzzer both check them.

A check that takes `read_document` holds in every notation and host.
"""

import pickle
import re
from contextlib import suppress

from skeleta.corpus.sentences import read_sentences
from skeleta.corpus.treebank import read_trees
from skeleta.editing import apply_fix, apply_grammar_edit
from skeleta.errors import SkeletaError, UnsupportedEditError
from skeleta.grammar import Rule, Terminal
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax import (
    OriginKind,
    compute_format_edits,
    export_document,
    format_document,
    is_grammar_text,
    read,
    write,
)
from skeleta.syntax.notations.nltk.parser.lowering import lower_statement
from skeleta.syntax.notations.nltk.parser.statement import parse_statement
from skeleta.text.edit import apply_edits
from skeleta.text.lines import LineIndex, split_lines
from skeleta.text.span import Position, Span


def get_source_text(document, span):
    line_index = LineIndex(document.text)
    return document.text[line_index.get_offset(span.start) : line_index.get_offset(span.end)]


def get_file_span(document):
    return Span(0, 0, len(document.lines), 0)


def list_diagnostics(document):
    codes = ["syntax", *(rule.code for rule in document.notation.rules)]
    return [diagnostic for code in codes for diagnostic in document.get_diagnostics(code)]


def list_comment_texts(document):
    return [comment.text.strip() for comment in document.find_comments()]


def capture_state(document):
    """Return everything that a caller can observe of `document`."""
    rule_indices = range(len(document.grammar.rules))
    return {
        "grammar": document.grammar,
        "roots": document.roots,
        "diagnostics": [
            (str(item), item.span, item.related, [(fix.title, fix.safe) for fix in item.fixes])
            for item in list_diagnostics(document)
        ],
        "error_fixes": [error.fixes for error in document.errors],
        "verdicts": (document.unsupported_notation, document.assumptions, document.load_error),
        "invalid_names": document.names_in_invalid_statements,
        "examples": document.examples,
        "comments": document.find_comments(),
        "start_declaration": document.start_declaration_span,
        "origins": [document.get_rule_origins(index) for index in rule_indices],
        "occurrences": document.find_occurrences_in(get_file_span(document)),
        "highlights": document.find_highlights(get_file_span(document)),
    }


def check_document(document):
    """Every span is in the file, the source map is consistent, and every syntax fix edits."""
    assert capture_state(pickle.loads(pickle.dumps(document))) == capture_state(document)
    file_span = get_file_span(document)
    occurrences = document.find_occurrences_in(file_span)
    located_items = [
        *list_diagnostics(document),
        *document.examples,
        *document.find_comments(),
        *document.find_highlights(file_span),
        *occurrences,
    ]
    for span in (item.span for item in located_items):
        assert span.start <= span.end
        assert span.end_column <= len(document.lines[span.end_line])
    for occurrence in occurrences:
        assert document.find_occurrence_at(occurrence.span.start) == occurrence
        if occurrence.rule_index is not None:
            assert occurrence in document.find_occurrences(occurrence.symbol)
    for comment in document.find_comments():
        assert get_source_text(document, comment.span) == comment.marker + comment.text
    for error in document.errors:
        for fix in error.fixes:
            assert apply_fix(document, fix).document.text != document.text
    rules = document.grammar.rules
    origins = [document.get_rule_origin(index) for index in range(len(rules))]
    assert [len(origin.symbols) for origin in origins] == [len(rule.rhs) for rule in rules]
    written = [index for index, origin in enumerate(origins) if origin.kind is OriginKind.WRITTEN]
    assert list(document.find_rules_in(file_span)) == written
    for index in written:
        statement = document.find_statement(origins[index].lhs.start)
        assert index in statement.rule_indices
        assert statement.extent.start == document.get_statement_start(index)
    for line, text in enumerate(document.lines):
        document.is_suppressed("cycle", Span(line, 0, line, 0))
        if context := document.get_completion_context(Position(line, len(text))):
            assert context.span.contains_position(Position(line, len(text)))


def check_reading(text):
    """The document is consistent, and NLTK's fast path agrees with the statement grammar."""
    document = read(text)
    is_grammar_text(text)
    check_document(document)
    parse_state = document.parsed.parse_state
    for line in parse_state.iter_rule_lines():
        syntax = parse_statement(parse_state.lines, line)
        lines = parse_state.lines[line : line + syntax.line_count]
        alternatives = lower_statement(syntax, lines, parse_state.resolver).valid_alternatives
        expected_rules = [alternative.rule for alternative in alternatives]
        if parse_state.weight_totals:
            assert list_productions(parse_state.rules[line]) == list_productions(expected_rules)
        else:
            assert list(parse_state.rules[line]) == expected_rules


def list_productions(rules):
    return [(rule.lhs, rule.rhs) for rule in rules]


def check_incremental(old_text, new_text, read_document=read):
    """Reading incrementally equals reading afresh, and leaves the previous version intact."""
    previous, expected = read_document(old_text), read_document(new_text)
    previous_state = capture_state(previous)
    assert capture_state(previous.reparse_text(expected.text)) == capture_state(expected)
    assert capture_state(previous) == previous_state


def check_formatting(text, read_document=read):
    """Formatting changes only spaces, tabs and line ends, and is idempotent."""
    document = read_document(text)
    formatted = document.reparse_text(format_document(document))
    assert formatted.grammar == document.grammar
    assert len(formatted.errors) == len(document.errors)
    assert list_comment_texts(formatted) == list_comment_texts(document)
    assert remove_layout(formatted.region.text) == remove_layout(document.region.text)
    assert format_document(formatted) == formatted.text
    assert count_findings(formatted) <= count_findings(document)
    edited_text = apply_edits(document.text, compute_format_edits(document))
    assert split_lines(edited_text) == split_lines(formatted.text)


def remove_layout(text):
    return re.sub(r"[ \t\r\n]", "", text)


def count_findings(document):
    return sum(1 + len(diagnostic.related) for diagnostic in list_diagnostics(document))


def check_converting(text):
    """The converted text is NLTK's, with the same rules, examples and number of comments."""
    document = read(text)
    try:
        converted, written = read(export_document(document)), read(write(document.grammar))
    except SkeletaError:
        return
    assert not converted.errors
    assert len(converted.find_comments()) == len(document.find_comments())
    if document.get_diagnostics("suspicious-terminal"):  # Such a terminal is left unquoted.
        return
    assert converted.grammar.strip_weights() == written.grammar.strip_weights()
    if document.grammar.terminals or not document.grammar.undefined_nonterminals:
        assert not converted.parsed.compatibility.deviations
        assert converted.grammar.size == document.grammar.size
        assert converted.grammar.terminals == document.grammar.terminals
    assert [item.words for item in converted.examples] == [item.words for item in document.examples]


def check_rewriting(text, read_document=read):
    """Deleting the first rule and appending one preserves the rest, or is refused."""
    document = read_document(text)
    if document.errors or not (rules := document.grammar.rules):
        return
    new_rule = Rule("New", (rules[0].lhs, Terminal("new")), rules[0].weight)
    with suppress(UnsupportedEditError):
        edits, edited = apply_grammar_edit(document, GrammarEdit({0: []}, append=[new_rule]))
        assert edited.text == apply_edits(document.text, edits)
        assert list_productions(edited.grammar.rules) == list_productions([*rules[1:], new_rule])
        assert edited.grammar.start == document.grammar.start
        assert len(edited.examples) == len(document.examples)
        assert list_comment_prose(edited) == list_comment_prose(document)


def list_comment_prose(document):
    """Return the non-empty comments without `ignore` and `accept`, which follow their rules."""
    directive = re.compile(r"\bskeleta:\s*(?:ignore\[[^\]]*\]|accept\[.*\])")
    texts = (directive.sub("", text).strip("#/-; \t") for text in list_comment_texts(document))
    return [text for text in texts if text]


def check_sentences(text):
    """With the first line as the grammar, each example has the tokens of its sentence."""
    grammar_line, _, remainder = text.partition("\n")
    sentences = remainder.splitlines()
    document = read(grammar_line + "".join(f"\n#>{sentence}" for sentence in sentences))
    list(read_sentences(sentences, document.grammar))
    for example in document.examples:
        assert len(example.words) == len(example.word_spans)
        assert tuple(document.tokenizer.split_sentence(example.sentence)) == example.words


def check_trees(text):
    """Printed trees read back unchanged, and an error in a tree names its line."""
    try:
        trees = list(read_trees(text))
    except SkeletaError as error:
        assert str(error).startswith("line ")
        return
    for tree in trees:
        if not any(mark in text for mark in ("\\", "p=")):
            # `((no parse))` is a tree, whose printed form is the marker of an unparsed sentence.
            is_marker = re.fullmatch(r"(?i)\((no.?parse|null|none|fail(ed|ure)?)\)", str(tree))
            assert is_marker or list(read_trees(str(tree))) == [tree]
