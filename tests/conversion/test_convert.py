from pathlib import PurePath

import nltk
import pytest
from inline_snapshot import snapshot

from skeleta.budget import UNLIMITED
from skeleta.conversion.convert import convert_document, export_chomsky_normal_form
from skeleta.errors import SkeletaError
from skeleta.syntax import SourceInfo, read, read_source_file

MISSPELLED = "S -> Det Nuon | Det Noun\nDet -> the\nNoun -> dog\n"


def convert_text(text, name="grammar", keep_weights=False):
    document = read_source_file(text, SourceInfo(PurePath(name))).get_document()
    return tuple(convert_document(document, keep_weights=keep_weights))


def test_convert_leaves_suspicious_terminal_unquoted():
    text, notes = convert_text(MISSPELLED)
    assert text == "S -> Det Nuon | Det Noun\nDet -> 'the'\nNoun -> 'dog'\n"
    assert notes == snapshot(
        [
            "unquoted symbols without rules are read as terminals: `Nuon`, `the` and `dog`",
            "did not quote `Nuon`, which may be misspelled or undefined: add rules, or add quotes by hand",
        ]
    )


def test_convert_quotes_suppressed_suspicious_terminal():
    text, _ = convert_text(f"# skeleta: ignore[suspicious-terminal]\n{MISSPELLED}")
    assert text.splitlines()[1] == "S -> Det 'Nuon' | Det Noun"


def test_convert_states_that_it_drops_rule_numbers():
    assert convert_text("1 S -> A\n2 A -> 'a'\n3 A -> 'b'\n") == snapshot(
        (
            """\
S -> A
A -> 'a'
A -> 'b'
""",
            ["`1` is read as a rule number, not as a weight"],
        )
    )


@pytest.mark.parametrize("keep_weights", [False, True])
def test_convert_writes_relative_weights_as_probabilities(keep_weights):
    text, notes = convert_text("1 ROOT Dish\n3 Dish soup\n1 Dish rice\n", "a.gr", keep_weights)
    assert [rule.prob() for rule in nltk.PCFG.fromstring(text).productions()] == [1, 0.75, 0.25]
    assert notes == snapshot(
        [
            "the weights of a `.gr` file are read as relative, and scaled to sum to 1",
            "unquoted symbols without rules are read as terminals: `soup` and `rice`",
        ]
    )


def test_convert_normalizes_weights_unless_asked_to_keep_them():
    text = "S -> 'a' [0.1] | 'b' [0.3]\n"
    assert convert_text(text) == snapshot(
        (
            "S -> 'a' [0.25] | 'b' [0.75]\n",
            [
                "scaled the weights of `S` to sum to 1, as NLTK requires. This changes probabilities: `--keep-weights` retains the weights as written"
            ],
        )
    )
    assert convert_text(text, keep_weights=True) == snapshot(
        (
            "S -> 'a' [0.1] | 'b' [0.3]\n",
            ["NLTK will refuse the weights of `S` until they sum to 1"],
        )
    )


def test_convert_moves_partial_weights_to_comments_unless_asked_to_keep_them():
    text = "S -> 'a' [0.5] | 'b'\n"
    assert convert_text(text) == snapshot(
        (
            """\
# weight of S -> 'a': [0.5]
S -> 'a' | 'b'
""",
            ["moved the weights into comments, because some rules have none"],
        )
    )
    assert convert_text(text, keep_weights=True) == snapshot(
        ("S -> 'a' [0.5] | 'b'\n", ["NLTK will refuse the result until every rule has a weight"])
    )


@pytest.mark.parametrize("text", ["S -> 'a' S # 0.25\nS -> 'b' # 0.75", "P -> a // b | a"])
def test_convert_rejects_suspicious_comment(text):
    with pytest.raises(SkeletaError, match="until `suspicious-comment` on line 1 is fixed"):
        convert_text(text)


def test_cnf_export_rejects_suspicious_terminal():
    with pytest.raises(SkeletaError, match="until `suspicious-terminal` on line 1 is fixed"):
        export_chomsky_normal_form(read(MISSPELLED), UNLIMITED)


def test_cnf_export_reports_omissions_and_guesses():
    document = read("S -> a [0.5] | b\nT -> c")
    assert tuple(export_chomsky_normal_form(document, UNLIMITED)) == snapshot(
        (
            """\
%start S
S -> 'a' | 'b'
""",
            [
                "omitted 1 rule that no sentence uses",
                "omitted the weights, because some rules have none",
                "unquoted symbols without rules are read as terminals: `a`, `b` and `c`",
            ],
        )
    )
