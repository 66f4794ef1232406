"""Invariants that hold for any content of a grammar file, an examples file or an answers file."""

import ast
import json
import re
import warnings
from contextlib import suppress
from pathlib import PurePath

from skeleta.corpus.bracketed_output import format_treebank_line
from skeleta.corpus.normalization import normalize_trees
from skeleta.corpus.treebank import FAILED_PARSE, read_trees
from skeleta.editing import apply_fix, can_apply_fix
from skeleta.errors import SkeletaError, UnsupportedEditError
from skeleta.grammar import Grammar
from skeleta.learning.examples.answer_log import format_answer_log, parse_answer_log
from skeleta.learning.examples.bracketing import format_bracketing, parse_bracketing, read_examples
from skeleta.lint import run_fast_checks
from skeleta.syntax import SourceInfo, format_document, read_source_file
from skeleta.text.lines import split_lines
from tests.syntax import invariants

MAX_FIX_COUNT = 6


def read_file(file_name, text):
    return read_source_file(text, SourceInfo(PurePath(file_name)))


def check_grammar_file(file_name, text):
    """Check a file that is one grammar."""

    def read_document(text):
        return read_file(file_name, text).get_document()

    document = read_document(text)
    invariants.check_document(document)
    invariants.check_formatting(text, read_document)
    check_fixes(document)
    check_incremental_file(file_name, text)


def check_host_file(file_name, text):
    """Check each grammar in a Python file or a notebook. Formatting changes only its strings."""
    source_file = read_file(file_name, text)
    for region in source_file.unreadable_regions:
        check_span(region.diagnostic.span, text)
    for document in source_file.documents:
        for item in (*invariants.list_diagnostics(document), *document.find_comments()):
            check_span(item.span, text)
        for occurrence in document.find_occurrences_in(invariants.get_file_span(document)):
            check_span(occurrence.span, text)
        formatted = document.reparse_text(format_document(document))
        assert formatted.grammar.rules == document.grammar.rules
        assert invariants.list_comment_texts(formatted) == invariants.list_comment_texts(document)
        assert format_document(formatted) == formatted.text
        for edited in (formatted, *check_fixes(document)):
            if (expected_code := dump_code(file_name, text)) is not None:
                assert dump_code(file_name, edited.text) == expected_code
    check_incremental_file(file_name, text)


def dump_code(file_name, text):
    """Return the syntax tree of the Python code without its constants, or None if it is invalid."""
    try:
        if file_name.endswith(".ipynb"):
            cells = json.loads(text)["cells"]
            text = "\n".join("".join(cell["source"]) for cell in cells)
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except SyntaxError, ValueError, KeyError, TypeError:
        return None
    return [type(node) for node in ast.walk(tree) if not isinstance(node, ast.Constant)]


def check_span(span, text):
    lines = split_lines(text)
    assert (0, 0) <= span.start <= span.end
    assert span.column <= len(lines[span.line])
    assert span.end_column <= len(lines[span.end_line])


def check_fixes(document):
    """Each fix of a fast check changes the text without adding a syntax error, or is refused.

    Returns:
        The edited documents.
    """
    diagnostics = list(run_fast_checks(document))
    for diagnostic in diagnostics:
        for item in (diagnostic, *diagnostic.related):
            check_span(item.span, document.text)
    fixes = [fix for item in diagnostics for fix in item.fixes if can_apply_fix(document, fix)]
    edited_documents = []
    for fix in fixes[:MAX_FIX_COUNT]:
        with suppress(UnsupportedEditError):
            edited = apply_fix(document, fix).document
            assert edited.text != document.text
            assert document.errors or not edited.errors
            edited_documents.append(edited)
    return edited_documents


def check_incremental_file(file_name, text):
    """Inserting and deleting a part of `text` gives the same documents as reading afresh."""
    start = sum(map(ord, text)) % (len(text) + 1)
    shorter_text = text[:start] + text[start + 1 + len(text) % 9 :]
    old_file, new_file = read_file(file_name, shorter_text), read_file(file_name, text)
    old_state, new_state = capture_file_state(old_file), capture_file_state(new_file)
    assert capture_file_state(old_file.reparse_text(text)) == new_state
    assert capture_file_state(new_file.reparse_text(shorter_text)) == old_state
    assert capture_file_state(old_file) == old_state


def capture_file_state(source_file):
    states = list(map(invariants.capture_state, source_file.documents))
    return source_file.keys, source_file.unreadable_regions, states


def check_bracketed_examples(text):
    """Each skeleton reads back from its printed form, and a location is inside `text`."""
    for has_labels in (None, True, False):
        try:
            skeletons = read_examples(text, has_labels).skeletons
        except SkeletaError as error:
            check_error_location(error, text)
            continue
        assert skeletons
        assert [parse_bracketing(format_bracketing(item)) for item in skeletons] == skeletons


def check_answers(text):
    """An answers file is refused, or its log survives writing and reading."""
    try:
        log = parse_answer_log(text)
    except SkeletaError:
        return
    assert parse_answer_log(format_answer_log(log)) == log


def check_treebank(text):
    """Normalization only removes words, and each printed tree reads back as one tree."""
    invariants.check_trees(text)
    try:
        trees = list(read_trees(text))
        normalized_trees = normalize_trees(trees, Grammar("", ()), frozenset()).trees
    except SkeletaError as error:
        check_error_location(error, text)
        return
    words = {word for tree in trees for word in tree.words()}
    for tree in normalized_trees:
        assert tree.label
        assert words.issuperset(tree.words())
        if tree.words():
            [reread_tree] = read_trees(format_treebank_line(tree))
            assert reread_tree is FAILED_PARSE or len(reread_tree.words()) == len(tree.words())


def check_error_location(error, text):
    if location := re.match(r"line (\d+), column (\d+)", str(error)):
        assert int(location[2]) <= len(split_lines(text)[int(location[1]) - 1])
