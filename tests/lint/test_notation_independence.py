"""The rules give the same results in a second notation, and inside a host file."""

import re
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from inline_snapshot import snapshot

from skeleta import lint
from skeleta.budget import UNLIMITED
from skeleta.editing import apply_fix
from skeleta.lint.registry import NOTATION_RULES
from skeleta.syntax import SymbolKind, read
from skeleta.workspace.settings import Settings
from tests.lint.helpers import (
    apply_fix_by_title,
    apply_safe_fixes,
    compute_diagnostics,
    format_diagnostics,
    get_documented_grammar,
    get_span_text,
    list_marked_text,
)
from tests.syntax.support import RENAME_ONLY_TOY, embed_grammars, read_embedded, read_toy

GRAMMAR_CODES = [
    code
    for code, rule in lint.RULES.items()
    if code != "syntax" and rule not in NOTATION_RULES and "```cfg" in rule.documentation
]
NLTK_PUNCTUATION = re.compile(r"->|%start|#|`'|'`")


def translate_to_toy(text):
    """Return the rules and the example lines of the NLTK `text` in the toy notation."""
    examples = [f";{line[1:]}\n" for line in text.splitlines() if line.startswith("#>")]
    return "".join(examples) + read_toy("").printer.format_statements(read(text).grammar.rules)


def apply_each_fix(document, code):
    """Return, for each diagnostic of `code`, the document after each of its fixes."""
    return [
        [apply_fix(document, fix).document for fix in diagnostic.fixes]
        for diagnostic in compute_diagnostics(document, code)
    ]


def describe_fix_results(document, code):
    """Return the parts of each fixed document that are independent of the notation."""
    return [
        [
            (
                fixed.grammar.start,
                sorted((str(rule), round(rule.weight or 0, 15)) for rule in fixed.grammar.rules),
                [(example.words, example.expected) for example in fixed.examples],
                len(compute_diagnostics(fixed, code)),
            )
            for fixed in fixed_documents
        ]
        for fixed_documents in apply_each_fix(document, code)
    ]


def list_all_codes(document):
    result = lint.run_all_checks(document, Settings(), UNLIMITED)
    return sorted({diagnostic.code for diagnostic in result.diagnostics})


def patch_semantics(document, **attributes):
    """Return a context in which `attributes` override those of `document.semantics`."""
    semantics = document.semantics
    defaults = {name: getattr(semantics, name) for name in dir(semantics) if name[0] != "_"}
    return patch.object(type(document), "semantics", SimpleNamespace(**defaults | attributes))


@pytest.mark.parametrize("code", GRAMMAR_CODES)
def test_rule_has_same_diagnostics_and_fixes_in_toy_notation(code):
    text = get_documented_grammar(code, "Example")
    toy_document = read_toy(translate_to_toy(text))
    assert describe_fix_results(toy_document, code) == describe_fix_results(read(text), code) != []
    assert NLTK_PUNCTUATION.findall(format_diagnostics(toy_document, code)) == []


@pytest.mark.parametrize("notation", ["nltk", "toy"])
@pytest.mark.parametrize("code", GRAMMAR_CODES)
def test_rule_marks_and_edits_only_its_region_of_host_file(code, notation):
    text = get_documented_grammar(code, "Example")
    plain_document = read(text) if notation == "nltk" else read_toy(translate_to_toy(text))
    other_grammar = ("nltk", "Other -> 'x' | 'x'\n")
    file_text = embed_grammars(other=other_grammar, checked=(notation, plain_document.text))
    document = read_embedded(file_text).get_document("checked")

    def list_marks(source):
        return [get_span_text(source, item.span) for item in compute_diagnostics(source, code)]

    assert list_marks(document) == list_marks(plain_document)
    assert describe_fix_results(document, code) == describe_fix_results(plain_document, code)
    other_text = read_embedded(file_text).get_document("other").region.text
    for fixed_documents in apply_each_fix(document, code):
        for fixed in fixed_documents:
            assert read_embedded(fixed.text).get_document("other").region.text == other_text


def test_messages_use_printer_of_document():
    document = read_toy('N <- "x" .  S <- N "y" / N "y" / S "+" S .')
    assert format_diagnostics(document) == snapshot("""\
warning[suspicious-start] line 1 «N»
  The start symbol is `N` by default, but `S` looks like the intended one: add `@start S .`
  related line 1 «S»: `S` is unreachable from `N`
  fix: Add `@start S .`
  fix: Add `@start N .`
warning[duplicate-rule] line 1 «N "y"»
  `S <- N "y"` repeats the rule on line 1
  related line 1 «N "y"»: The first copy
  safe fix: Remove duplicate rule
""")
    document = read_toy('S <- "if" S / "if" S "else" S / "go" .\n;> if else')
    assert format_diagnostics(document, "ambiguous") == snapshot("""\
warning[ambiguous] line 1 «"if" S "else" S»
  Ambiguous (dangling else): `"else" S` can belong to the inner or the outer `"if"`. Shortest witness: `if if go else go`
  related line 1 «"if" S»: It competes with `S <- "if" S`
  note: The trees differ on `if if go else go` as `S`, in rules on line 1.
  Tree 1: S <- "if" S: (S if (S if (S go) else (S go)))
  Tree 2: S <- "if" S "else" S: (S if (S if (S go)) else (S go))
  fix: Add the witness as an example line: `if if go else go`
  fix: Accept this cause with a comment: dangling else in `if if go else go`
""")
    assert format_diagnostics(document, "example-failed") == snapshot("""\
error[example-failed] line 2 «else»
  "else" cannot come after "if"
  related line 1 «"if" S»: `S <- "if" S` has read "if", and needs `S` next
  related line 1 «"if" S "else" S»: "else" is in `S <- "if" S "else" S`
  note: What can come after "if": "go" or "if"
  note: "else" would fit as `S`
  The closest sentence that parses: "if go": (S if (S go))
  fix: Add `"else"` to `S`
  fix: Change the sentence to "if go"
  fix: Expect no parse
""")


def test_wrong_count_links_use_printer_of_document():
    document = read_toy('S <- "x" / X .  X <- "x" .\n;> 1 : x')
    [diagnostic] = compute_diagnostics(document, "example-failed")
    assert sorted(message for _, message in diagnostic.related) == [
        '50% `S <- "x"`',
        "50% `S <- X`",
    ]


def test_ignore_comment_covers_one_of_two_statements_on_line():
    document = read_toy('S <- "s" .\n; skeleta: ignore[unreachable]\nA <- "a" .  B <- "b" .')
    assert list_marked_text(document) == [("unreachable", "B")]


def test_reducible_distinguishes_statements_on_one_line():
    document = read_toy('S <- A B .  A <- "x" / "y" .  B <- "y" / "x" .')
    marks = [
        get_span_text(document, item.span) for item in compute_diagnostics(document, "reducible")
    ]
    assert marks == snapshot(["B"])


def test_accept_fix_writes_comment_of_notation():
    fixed_text = apply_fix_by_title(read_toy('S <- S S / "x" .'), "Accept", "ambiguous")
    assert fixed_text == snapshot("""\
; skeleta: accept[S -> S S]
S <- S S / "x" .\
""")
    assert compute_diagnostics(read_toy(fixed_text), "ambiguous") == []


def test_fix_all_applies_in_toy_notation():
    document = read_toy('S <- "a" / "b" / "a" . ; words\n')
    assert apply_safe_fixes(document) == 'S <- "a" / "b" . ; words\n'


def test_fixes_require_capability_of_editor():
    text = 'S <- Noun Vrb / Noun Vrb / S S .  Noun <- "owls" .  Verb <- "hoot" .\n;> owls'
    document = read_toy(text, RENAME_ONLY_TOY)
    diagnostics = lint.run_all_checks(document, Settings(), UNLIMITED).diagnostics
    titles = [
        (diagnostic.code, [fix.title for fix in diagnostic.fixes]) for diagnostic in diagnostics
    ]
    assert titles == snapshot(
        [
            ("undefined-symbol", ["Change `Vrb` to `Verb`", "Rename `Verb` to `Vrb`"]),
            ("example-failed", []),
            ("duplicate-rule", []),
        ]
    )
    assert apply_safe_fixes(document) == text


def test_superset_grammar_gets_only_sound_diagnostics():
    document = read_toy('S <- S / S S / "x" / "x" / Gone / L .  L <- L "l" .  Unused <- "u" .')
    assert list_all_codes(document) == snapshot(
        ["ambiguous", "cycle", "duplicate-rule", "undefined-symbol", "unproductive", "unreachable"]
    )
    with patch_semantics(document, precision="superset"):
        assert list_all_codes(document) == ["undefined-symbol", "unproductive", "unreachable"]


def test_weight_rules_require_notation_with_weights():
    document = read_toy('S <- A {0.5} .  A <- "a" {0.5} / "b" .')
    assert list_all_codes(document) == ["missing-probability", "probability-sum"]
    with patch_semantics(document, allows_weights=False):
        assert list_all_codes(document) == []


def test_protected_rules_are_not_deleted():
    document = read_toy('S <- "a" / "a" / A .  A <- "a" .')
    assert len(compute_diagnostics(document, "redundant-rule")) == 1
    with patch_semantics(document, is_protected=lambda rule_index: rule_index < 2):
        assert compute_diagnostics(document, "redundant-rule") == []
        assert [item.fixes for item in compute_diagnostics(document, "duplicate-rule")] == [()]


def test_ambiguity_that_notation_resolves_is_not_reported():
    document = read_toy('S <- S "+" S / "x" .')
    assert len(compute_diagnostics(document, "ambiguous")) == 1
    with patch_semantics(document, resolves_ambiguity=lambda *_: True):
        assert compute_diagnostics(document, "ambiguous") == []


def test_external_symbol_is_not_undefined():
    document = read_toy("S <- NUMBER Gone .")
    get_symbol_info = document.get_symbol_info

    def get_external_symbol_info(symbol):
        info = get_symbol_info(symbol)
        return info._replace(kind=SymbolKind.EXTERNAL) if symbol == "NUMBER" else info

    with patch.object(document, "get_symbol_info", get_external_symbol_info):
        assert list_marked_text(document) == [("undefined-symbol", "Gone")]
