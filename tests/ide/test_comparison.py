import pytest
from inline_snapshot import snapshot

from skeleta.budget import UNLIMITED
from skeleta.errors import SkeletaError
from skeleta.ide.comparison import RevisionInput, compare_with_revision
from tests.ide.fixtures import read_document

# The codec of a file, its identifier in VS Code, and two words with equally many bytes.
ENCODINGS = [
    ("latin-1", "iso88591", "café", "cafè"),
    ("cp1251", "windows1251", "кот", "дом"),
    ("cp1252", "windows1252", "œuf", "šuf"),
    ("cp866", "cp866", "сова", "мышь"),
    ("koi8-r", "koi8r", "кот", "дом"),
    ("iso8859-7", "iso88597", "γάτα", "γάλα"),
    ("cp932", "shiftjis", "ソ表", "猫犬"),
    ("gbk", "gbk", "猫", "狗"),
    ("utf-8", "utf8", "кот", "дом"),
    ("utf-8-sig", "utf8bom", "кот", "дом"),
    ("utf-16", "utf16le", "кот", "дом"),
]


def build_text(word):
    return f"S -> N 'x'\r\nN -> '{word}'\r\n"


def compare(revision_data, saved_data, editor_text, editor_encoding=None):
    inputs = RevisionInput("HEAD", revision_data, "g.cfg", saved_data, editor_encoding)
    return compare_with_revision(read_document(editor_text), UNLIMITED, inputs)


def get_verdict(*arguments):
    return compare(*arguments).comparison.verdict


@pytest.mark.parametrize("reports_encoding", [True, False])
@pytest.mark.parametrize(("codec", "editor_id", "word", "other_word"), ENCODINGS)
def test_compare_decodes_revision_like_editor(codec, editor_id, word, other_word, reports_encoding):
    editor_id = editor_id if reports_encoding else None
    text, changed_text = build_text(word), build_text(other_word)
    data, changed_data = text.encode(codec), changed_text.encode(codec)
    assert get_verdict(data, data, text, editor_id) == "same"
    assert get_verdict(data, data, text.replace("N", "Noun"), editor_id) == "same"
    assert get_verdict(data, data, changed_text, editor_id) == "different"
    assert get_verdict(data, changed_data, changed_text, editor_id) == "different"


@pytest.mark.parametrize("editor_codec", ["utf-8", "cp1252", "cp437"])
@pytest.mark.parametrize(("codec", "_", "word", "other_word"), ENCODINGS[:6])
def test_compare_handles_file_opened_in_wrong_encoding(codec, _, word, other_word, editor_codec):
    data, changed_data = build_text(word).encode(codec), build_text(other_word).encode(codec)
    assert get_verdict(data, data, data.decode(editor_codec, "replace")) == "same"
    changed_text = changed_data.decode(editor_codec, "replace")
    assert get_verdict(data, changed_data, changed_text) == "different"


def test_compare_notes_undecodable_characters_in_unsaved_text():
    data = build_text("кот").encode("cp1251")
    editor_text = data.decode("utf-8", "replace").replace("N", "Noun")
    assert compare(data, data, editor_text, "utf8").report == snapshot("""\
Structure: same. Both have exactly the same skeletons.
Sentences: same. They follow from the skeletons.
Note: the editor could not decode some characters of g.cfg, so differences between them are ignored. Reopen the file in its encoding.\
""")


@pytest.mark.parametrize("revision_codec", ["latin-1", "utf-16"])
def test_compare_handles_conversion_to_utf_8(revision_codec):
    text = build_text("café")
    assert get_verdict(text.encode(revision_codec), text.encode(), text) == "same"


@pytest.mark.parametrize(
    ("revision_text", "text", "name"),
    [("S -> 'a\n", "S -> 'a'\n", "HEAD"), ("S -> 'a'\n", "S -> 'a\n", "g.cfg")],
)
def test_compare_rejects_syntax_errors(revision_text, text, name):
    with pytest.raises(SkeletaError, match=f"^cannot compare: {name} has a syntax error in line 1"):
        compare(revision_text.encode(), text.encode(), text)
