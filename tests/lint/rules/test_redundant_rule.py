import pytest
from inline_snapshot import snapshot

from skeleta import lint
from skeleta.budget import UNLIMITED
from skeleta.syntax import read
from skeleta.workspace.settings import Settings
from tests.lint.helpers import apply_fix_by_title, compute_diagnostics, format_diagnostics

CODE = "redundant-rule"
ADJECTIVES = "Nom -> Adj Nom | ADJP Nom | 'owl'\nADJP -> Adj\nAdj -> 'old'\n#> 4 : old old owl\n"


def test_redundant_rule_names_derivation_and_count_change():
    assert format_diagnostics(ADJECTIVES, CODE) == snapshot("""\
information[redundant-rule] line 1 «Adj Nom»
  `Nom -> Adj Nom` already follows from `Nom -> ADJP Nom` and `ADJP -> Adj`: deleting it keeps every sentence and removes trees
  related line 1 «ADJP Nom»: `Nom -> ADJP Nom` helps to derive it
  related line 2 «Adj»: `ADJP -> Adj` helps to derive it
  note: `old old owl` falls from 4 trees to 1.
  fix: Delete `Nom -> Adj Nom`: sentences stay the same, trees change (`old old owl` falls from 4 trees to 1)
""")


def test_redundant_rule_fix_updates_expected_count():
    assert apply_fix_by_title(ADJECTIVES, "Delete", CODE) == (
        "Nom -> ADJP Nom | 'owl'\nADJP -> Adj\nAdj -> 'old'\n#> 1 : old old owl\n"
    )


def test_redundant_rule_skips_weighted_grammar():
    text = "S -> 'a' [0.2] | A [0.2] | 'b' [0.6]\nA -> 'a' [1.0]\n"
    diagnostics = lint.run_all_checks(read(text), Settings(), UNLIMITED).diagnostics
    assert [diagnostic.code for diagnostic in diagnostics] == ["ambiguous"]


@pytest.mark.parametrize("rule_count", [11, 150])
def test_redundant_rule_summarizes_many_rules(rule_count):
    text = "".join(f"S -> 'w{index}' A | 'w{index}' 'a'\n" for index in range(rule_count))
    [diagnostic] = compute_diagnostics(f"{text}A -> 'a'\n", CODE)
    assert diagnostic.message.partition(" already")[0] == (
        f"{rule_count} rules follow from other rules, and only add trees. The first: `S -> 'w0' 'a'`"
    )
    assert [related.span.line for related in diagnostic.related] == list(range(1, 11))
    assert len(diagnostic.fixes) == 1
