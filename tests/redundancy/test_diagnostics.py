"""Redundant rules as `redundant-rule` diagnostics, with their fixes."""

import pickle

from inline_snapshot import snapshot

from skeleta.budget import Budget
from skeleta.editing import apply_fix
from skeleta.lint import run_all_checks
from skeleta.syntax import read
from skeleta.workspace.settings import Settings


def describe_diagnostic(text):
    """Return the message of the only diagnostic, the title of its only fix, and the fixed text."""
    document = read(text)
    result = run_all_checks(document, Settings(ambiguity=False, minimize=False), Budget(60))
    [diagnostic] = [item for item in result.diagnostics if item.code == "redundant-rule"]
    [fix] = pickle.loads(pickle.dumps(diagnostic.fixes))
    assert not fix.safe
    return diagnostic.message, fix.title, apply_fix(document, fix).document.text


def test_redundant_rule_fix_lowers_expected_count():
    text = "#> 8 : a a a n\n#> n\nNom -> Adj Nom | ADJP Nom | 'n'\nADJP -> Adj\nAdj -> 'a'\n"
    assert describe_diagnostic(text) == snapshot(
        (
            "`Nom -> Adj Nom` already follows from `Nom -> ADJP Nom` and `ADJP -> Adj`: deleting "
            "it keeps every sentence and removes trees",
            "Delete `Nom -> Adj Nom`: sentences stay the same, trees change (`a a a n` falls from"
            " 8 trees to 1)",
            """\
#> 1 : a a a n
#> n
Nom -> ADJP Nom | 'n'
ADJP -> Adj
Adj -> 'a'
""",
        )
    )
