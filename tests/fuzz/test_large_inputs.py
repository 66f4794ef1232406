"""Inputs on which a superlinear reader would take minutes, or a recursive one would overflow."""

import pytest

from skeleta.corpus.treebank import read_trees
from skeleta.errors import LimitError, SkeletaError
from skeleta.learning.examples.answer_log import parse_answer_log
from tests.fuzz.invariants import read_file

INVALID_FILES = {
    "features-open-string": ("g.fcfg", "S -> A[F='''" + "\\" * 1_000 + "]"),
    "lark-escaped-quotes": ("g.lark", "start: " + '"\\' * 60_000),
    "lark-escaped-slashes": ("g.lark", "start: " + "/\\" * 60_000),
    "lark-undefined-terminals": ("g.lark", "".join(f"r{i}: U{i}\n" for i in range(5_000))),
    "bison-open-tags": ("g.y", "%token " + "<" * 60_000),
    "bison-escaped-quotes": ("g.y", "%%\ns: 'a' {" + '"\\' * 60_000),
}


@pytest.mark.parametrize(("file_name", "text"), INVALID_FILES.values(), ids=INVALID_FILES)
def test_large_invalid_file_has_an_error(file_name, text):
    assert read_file(file_name, text).get_document().errors


def test_overlapping_classes_are_refused_at_a_limit():
    classes = (f"[\\x00-\\u{code:04x}]" for code in range(256, 20_000))
    with pytest.raises(LimitError, match="partition of all character classes"):
        read_file("g.gbnf", "root ::= " + " ".join(classes))


def test_deeply_nested_answers_file_is_refused():
    with pytest.raises(SkeletaError, match="this is not an answers file"):
        parse_answer_log('{"version": 1, "x": ' + "[" * 500_000 + "]" * 500_000 + "}")


def test_long_line_of_markup_is_skipped():
    assert list(map(str, read_trees("<S>" * 20_000 + "(S a)"))) == ["(S a)"]
