import pickle
from pathlib import PurePath

import pytest

from skeleta.editing import apply_fix
from skeleta.errors import SkeletaError, UnsupportedEditError
from skeleta.syntax import (
    SourceInfo,
    read_source_file,
)
from skeleta.text.span import Position
from tests.syntax.support import embed_grammars, read_embedded, register_test_syntax

NLTK_TEXT, TOY_TEXT = "S -> 'a'", 'S <- "a" .'
BLOCKS = embed_grammars(birds=("nltk", "S → 'owls'"), beasts=("toy", 'S <- "mice"'))


@pytest.mark.parametrize(
    ("text", "info", "expected"),
    [
        (TOY_TEXT, SourceInfo(PurePath("g.toy"), "toy", notation="nltk"), "nltk"),
        (TOY_TEXT, SourceInfo(PurePath("g.PCFG"), "toy"), "nltk"),
        (NLTK_TEXT, SourceInfo(PurePath("g.txt"), "toy"), "toy"),
        (NLTK_TEXT, SourceInfo(PurePath("g.gbnf"), "cfg"), "gbnf"),
        (NLTK_TEXT, SourceInfo(PurePath("g.gbnf"), notation="nltk"), "nltk"),
        (NLTK_TEXT, SourceInfo(language_id="yacc"), "bison"),
        (NLTK_TEXT, SourceInfo(PurePath("g.txt"), "plaintext"), "nltk"),
        (TOY_TEXT, SourceInfo(PurePath("g.txt"), "plaintext"), "toy"),
        ("", SourceInfo(), "nltk"),
    ],
)
def test_notation_is_selected_by_option_then_file_type_then_content(text, info, expected):
    with register_test_syntax():
        assert read_source_file(text, info).get_document().notation.name == expected


def test_unknown_notation_name_is_rejected():
    with pytest.raises(SkeletaError, match=r"^unsupported notation `antlr`: use `nltk`(, | or )"):
        read_source_file(NLTK_TEXT, SourceInfo(notation="antlr"))


def test_source_file_finds_documents_by_key_and_position():
    source_file = pickle.loads(pickle.dumps(read_embedded(BLOCKS)))
    birds, beasts = source_file.documents
    assert source_file.get_document("beasts") is beasts
    positions = [Position(0, 5), Position(2, 5), Position(3, 0), Position(5, 5)]
    assert list(map(source_file.find_document_at, positions)) == [None, birds, None, beasts]


@pytest.mark.parametrize(
    ("text", "key", "message"),
    [
        (BLOCKS, None, "the file contains 2 grammars: select `birds` or `beasts`"),
        (BLOCKS, "fish", "the file has no grammar `fish`: select `birds` or `beasts`"),
        ("", None, "the file contains no grammar"),
    ],
)
def test_get_document_lists_the_keys(text, key, message):
    with pytest.raises(SkeletaError, match=f"^{message}$"):
        read_embedded(text).get_document(key)


def test_diagnostics_and_fixes_of_notation_refer_to_the_file():
    birds, beasts = read_embedded(BLOCKS).documents
    (note,), (error,) = birds.get_diagnostics("nltk-syntax"), beasts.errors
    assert (note.span, error.span) == ((2, 6, 2, 7), (5, 4, 5, 15))
    converted = apply_fix(birds, note.fixes[0]).document
    assert converted.text == BLOCKS.replace("→ 'owls'", "-> 'owls'\n  | ")
    assert apply_fix(beasts, error.fixes[0]).document.text == BLOCKS.replace('"mice"', '"mice" .')


def test_reparse_does_not_parse_unchanged_region():
    with register_test_syntax():
        old = read_embedded(BLOCKS)
        new = old.reparse_text("New line\n" + BLOCKS.replace("mice", "rats"))
    assert new.documents[0].parsed is old.documents[0].parsed
    assert new.documents[0].get_rule_origin(0).lhs == (3, 4, 3, 5)


def test_reparse_rejects_text_without_the_region():
    with pytest.raises(UnsupportedEditError, match="would remove the grammar `birds`"):
        read_embedded(BLOCKS).get_document("birds").reparse_text("")
