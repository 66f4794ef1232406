import codecs
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.errors import LimitError, SkeletaError
from skeleta.limits import MAX_FILE_BYTES
from skeleta.workspace.encoding import decode_file, read_file

OLD_TEXT, NEW_TEXT = "S -> 'café' | 'thé…'\r\n", "S -> 'café'\r\n"


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "cp1252"),
    ],
)
def test_encode_text_keeps_detected_encoding_and_bom(bom, encoding):
    file = decode_file("menu.cfg", bom + OLD_TEXT.encode(encoding))
    assert file.text == OLD_TEXT
    assert file.is_encoding_guessed == (encoding == "cp1252")
    assert file.encode_text(NEW_TEXT) == bom + NEW_TEXT.encode(encoding)


@pytest.mark.parametrize("text", ["", "\n", "S -> '\x1b[0m' | 'é'", "S -> 'owls'"])
def test_decode_file_prefers_utf_8(text):
    file = decode_file("menu.cfg", text.encode())
    assert (file.text, file.encoding) == (text, "utf-8")


@given(st.lists(st.integers(0x80, 0xFF), min_size=1).map(bytes))
def test_decode_file_round_trips_every_byte(comment):
    data = b"S -> 'a'  # " + comment + b"\n"
    file = decode_file("menu.cfg", data)
    assert file.encode_text(file.text) == data


def test_encode_text_rejects_unencodable_character():
    file = decode_file("menu.cfg", OLD_TEXT.encode("cp1252"), "cp1252")
    with pytest.raises(SkeletaError, match="saved as cp1252, which cannot encode `ε`"):
        file.encode_text("S -> ε\n")


def test_encode_text_rejects_split_of_possible_double_byte_character():
    file = decode_file("post.cfg", "S -> ポスト\n".encode("shift_jis"))
    assert file.text == "S -> ƒ|ƒXƒg\n"
    with pytest.raises(SkeletaError, match="near `ƒ` depends on its encoding"):
        file.encode_text("S -> ƒ | ƒXƒg\n")


@pytest.mark.parametrize(
    ("first", "second", "encoding"), [("ポス", "ス", "shift_jis"), ("ма", "м", "cp866")]
)
def test_encode_text_rejects_removal_of_false_duplicate(first, second, encoding):
    file = decode_file("g.cfg", f"S -> {first} | {second}\n".encode(encoding))
    with pytest.raises(SkeletaError, match="depends on its encoding"):
        file.encode_text(file.text.rpartition(" | ")[0] + "\n")


def test_encode_text_allows_space_after_accented_word():
    file = decode_file("menu.cfg", "S -> café|thé\n".encode("cp1252"))
    assert file.encode_text("S -> café | thé\n") == b"S -> caf\xe9 | th\xe9\n"


def test_encode_text_rejects_codec_that_does_not_round_trip():
    file = decode_file("math.cfg", b"S -> 'a'  # \x87\x90\n", "cp932")
    with pytest.raises(SkeletaError, match="cp932 would write back as different bytes"):
        file.encode_text(file.text)


def test_read_file_rejects_oversized_file_without_reading_it(tmp_path):
    (path := tmp_path / "large.cfg").touch()
    os.truncate(path, MAX_FILE_BYTES.maximum * 100)
    with pytest.raises(LimitError, match="the file has 6,400,000,000 bytes"):
        read_file(path)
