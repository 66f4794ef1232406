from pathlib import PurePath

import pytest

from skeleta import lint
from skeleta.budget import UNLIMITED
from skeleta.syntax import SourceInfo, read_source_file
from skeleta.workspace.settings import Settings
from tests.lint.helpers import apply_safe_fixes, compute_diagnostics


def read_named_file(name, text):
    return read_source_file(text, SourceInfo(PurePath(name))).get_document()


def test_fix_all_combines_fixes_of_several_rules():
    text = "S → 'a' | 'b'  # words\nS → 'a'\n"
    assert apply_safe_fixes(text) == "# words\nS -> 'a' | 'b'\n"
    assert apply_safe_fixes(text, {"nltk-syntax"}) == "S → 'a' | 'b'  # words\n"


def test_fix_all_reaches_fix_beyond_diagnostic_limit():
    unfixable_rules = "".join(f"N{number} -> 'a' [0.6] | 'a' [0.6]\n" for number in range(120))
    fixed_text = apply_safe_fixes(f"{unfixable_rules}S -> 'a' [0.5] | 'a' [0.5]\n")
    assert fixed_text == f"{unfixable_rules}S -> 'a' [1.0]\n"


def test_fix_all_preserves_ratio_of_relative_weights():
    document = read_named_file("menu.gr", "1 ROOT soup\n2 ROOT soup\n1 ROOT rice\n")
    fixed_document = document.reparse_text(apply_safe_fixes(document, {"nltk-syntax"}))
    assert [rule.weight for rule in fixed_document.grammar.rules] == [0.75, 0.25]


@pytest.mark.parametrize(
    "text",
    [
        "S -> a S | b",
        "S -> PRP$\nPRP$ -> 'my'",
        "S -> 'a' [1/3] | 'b' [2/3]",
        "S -> 'a' [0.3] | 'b' [0.3]",
        "S -> 'a' [0.503] | 'a' [0.503]",
        "S -> 'a' | ''\nSpare -> 'x'",
        "S -> 'a' | 'a'\nS -> 'b",
        "S -> 'a'\n# skeleta: ignore[duplicate-rule]\nS -> 'a'",
        "# skeleta: ignore-file[nltk-syntax]\nS → 'a'",
    ],
)
def test_fix_all_skips_unsafe_and_suppressed_fixes(text):
    assert apply_safe_fixes(text) == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("typo.cfg", "S -> Det Nuon | Det Noun\nDet -> the | the\nNoun -> dog\n"),
        ("draft.cfg", "Clause → Subj Verb\nSubj → Art Noun | Art Noun\n"),
        ("numbered.cfg", "1 S -> NP VP\n2 NP -> 'owls'\n3 NP -> 'mice'\n4 VP -> 'hoot'\n"),
        ("numbered.cfg", "(1) S → 'a' S\n(2) S → 'b'\n"),
        ("comments.pcfg", "S -> 'a' S # 0.25\nS -> 'b' # 0.75\n"),
        ("slashes.cfg", "P → a // b | a\n"),
    ],
)
def test_fix_all_does_not_make_guess_permanent(name, text):
    document = read_named_file(name, text)
    diagnostics = compute_diagnostics(document)
    assert diagnostics != []
    assert [fix for diagnostic in diagnostics for fix in diagnostic.fixes if fix.safe] == []
    assert apply_safe_fixes(document) == text
    assert apply_safe_fixes(document, {"suspicious-terminal", "suspicious-comment"}) == text


def test_fix_all_applies_after_guess_is_confirmed():
    header = "# skeleta: ignore-file[suspicious-terminal]\nS -> Det Nuon | Det Noun\nNoun -> dog\n"
    assert apply_safe_fixes(f"{header}Det -> the | the\n") == f"{header}Det -> the\n"


def test_unsupported_notation_has_one_error_and_no_fix():
    text = "grammar Sum;\nsum : NUM '+' NUM ;\n"
    document = read_named_file("sum.cfg", text)
    result = lint.run_all_checks(document, Settings(), UNLIMITED)
    assert [(diagnostic.code, diagnostic.fixes) for diagnostic in result.diagnostics] == [
        ("syntax", ())
    ]
    assert apply_safe_fixes(document) == text
