import pytest
from inline_snapshot import snapshot

from skeleta.syntax import SourceInfo, read_source_file
from tests.lint.helpers import compute_diagnostics, compute_fixed_text, format_diagnostics

CODE = "near-duplicate"
COPIED_BLOCK = """\
S -> 'print' Value | 'test' Operand
Value -> 'x' | 'y' | '-' Value | '(' List ')' | '[' List ']'
List -> Value | List ',' Value
Operand -> 'y' | 'x' | '-' Operand | '(' Operands ')'
Operands -> Operand | Operands ',' Operand
"""


def build_word_lists(original, *copies):
    lines = ["S -> " + " | ".join(f"'{name}' {name}" for name in (original, *copies))]
    lines.append(f"{original} -> 'a' | 'b' | 'c' | 'd' | 'e'")
    return "\n".join([*lines, *(f"{copy} -> 'a' | 'b' | 'c' | 'd'" for copy in copies)])


def list_fixed_texts(text):
    [diagnostic] = compute_diagnostics(text, CODE)
    return [compute_fixed_text(text, fix) for fix in diagnostic.fixes]


def test_near_duplicate_matches_copied_block_and_offers_repair_before_merge():
    assert format_diagnostics(COPIED_BLOCK, CODE) == snapshot("""\
information[near-duplicate] line 4 «Operand»
  `Operand` has 4 of the 5 rules of `Value`, and lacks `'[' Operands ']'`
  related line 2 «'[' List ']'»: `Value -> '[' List ']'` has no counterpart in `Operand`
  note: `Operand` and `Operands` correspond to `Value` and `List`.
  fix: Add `Operand -> '[' Operands ']'`
  fix: Merge `Operand` and `Operands` into `Value` and `List`
""")
    repaired_text, merged_text = list_fixed_texts(COPIED_BLOCK)
    assert repaired_text == snapshot("""\
S -> 'print' Value | 'test' Operand
Value -> 'x' | 'y' | '-' Value | '(' List ')' | '[' List ']'
List -> Value | List ',' Value
Operand -> 'y' | 'x' | '-' Operand | '(' Operands ')'
Operand -> '[' Operands ']'
Operands -> Operand | Operands ',' Operand
""")
    assert merged_text == snapshot("""\
S -> 'print' Value | 'test' Value
Value -> 'x' | 'y' | '-' Value | '(' List ')' | '[' List ']'
List -> Value | List ',' Value
""")
    assert compute_diagnostics(repaired_text, CODE) == []


def test_near_duplicate_matches_copy_that_refers_to_original():
    text = """\
S -> 'p' A | 'q' B
A -> 'a' | 'b' | 'c' | '(' A ')' | 'e'
B -> 'a' | 'b' | 'c' | '(' A ')'
"""
    [diagnostic] = compute_diagnostics(text, CODE)
    assert diagnostic.message == "`B` has 4 of the 5 rules of `A`, and lacks `'e'`"


def test_near_duplicate_fixes_keep_weights_normalized():
    text = """\
S -> 'p' A [0.5] | 'p' B [0.5]
A -> 'a' [0.2] | 'b' [0.2] | 'c' [0.2] | 'd' [0.2] | 'e' [0.2]
B -> 'a' [0.25] | 'b' [0.25] | 'c' [0.25] | 'd' [0.25]
"""
    assert list_fixed_texts(text) == snapshot(
        [
            """\
S -> 'p' A [0.5] | 'p' B [0.5]
A -> 'a' [0.2] | 'b' [0.2] | 'c' [0.2] | 'd' [0.2] | 'e' [0.2]
B -> 'a' [0.2] | 'b' [0.2] | 'c' [0.2] | 'd' [0.2]
B -> 'e' [0.2]
""",
            """\
S -> 'p' A [1.0]
A -> 'a' [0.2] | 'b' [0.2] | 'c' [0.2] | 'd' [0.2] | 'e' [0.2]
""",
        ]
    )


@pytest.mark.parametrize(
    ("names", "expected_count"),
    [
        (("Item", "Thing"), 1),
        (("Item", "Thing", "Object"), 2),
        (("non_empty_list", "non_empty_list2"), 1),
        (("Item", "Thing", "Object", "Entry"), 0),
        (("Digit", "NonZero"), 0),
        (("args_opt", "args"), 0),
        (("number", "number_pl"), 0),
    ],
)
def test_near_duplicate_is_silent_where_difference_is_intended(names, expected_count):
    assert len(compute_diagnostics(build_word_lists(*names), CODE)) == expected_count


@pytest.mark.parametrize(
    "rules",
    [
        "A -> 'a' | 'b' | 'c' | 'd'\nB -> 'a' | 'b' | 'c'",
        "A -> 'a' | 'b' | 'c' | 'd' | 'e' | 'f'\nB -> 'a' | 'b' | 'c' | 'd'",
        "A -> 'a' | 'b' | 'c' | 'd' | B '!'\nB -> 'a' | 'b' | 'c' | 'd'",
        "A -> 'a' | 'b' | 'c' | X | 'e'\nB -> 'a' | 'b' | 'c' | Y\nX -> 'x'\nY -> 'y'",
        "A -> 'a' | 'b' | 'c' | 'if' B 'else' A | 'if' A\nB -> 'a' | 'b' | 'c' | 'if' B 'else' B",
    ],
)
def test_near_duplicate_ignores_other_differences(rules):
    assert compute_diagnostics(f"S -> 'p' A | 'q' B\n{rules}", CODE) == []


WORD_LISTS = "A -> 'a' | 'b' | 'c' | 'd' | {missing}\n{comment}B -> 'a' | 'b' | 'c' | 'd'\n"


@pytest.mark.parametrize(
    ("start_rules", "missing", "comment", "expected_count"),
    [
        ("'p' A | 'q' B", "'label'", "# The short form.\n", 1),
        ("'p' A | 'q' B", "'label'", "# A label is not allowed here.\n", 0),
        ("'p' A | 'q' B | 'q' '(' ')'", "'(' 'a' ')'", "", 0),
        ("'p' A | 'q' B | 'r' '(' ')'", "'(' 'a' ')'", "", 1),
        ("'p' A | 'q' B | 'q'", "", "", 0),
        ("'p' A | 'q' B | 'r'", "", "", 1),
    ],
)
def test_near_duplicate_reads_intent_from_comment_and_context(
    start_rules, missing, comment, expected_count
):
    text = f"S -> {start_rules}\n" + WORD_LISTS.format(missing=missing, comment=comment)
    assert len(compute_diagnostics(text, CODE)) == expected_count


@pytest.mark.parametrize(("original", "expected_count"), [("cond_edge", 0), ("wire_edge", 1)])
def test_near_duplicate_is_silent_where_original_is_named_after_missing_rule(
    original, expected_count
):
    text = build_word_lists(original, "edge").replace("'e'", "'cond'")
    assert len(compute_diagnostics(text, CODE)) == expected_count


@pytest.mark.parametrize(("function", "expected_count"), [("f", 1), ("g", 0)])
def test_near_duplicate_compares_semantic_actions(function, expected_count):
    rules = " | ".join(f"'{word}' {{ f('{word}'); }}" for word in "abcd")
    text = f"%%\ns: 'p' x | 'q' y;\nx: {rules} | 'e';\ny: {rules.replace('f(', function + '(')};\n"
    [document] = read_source_file(text, SourceInfo(notation="bison")).documents
    assert len(compute_diagnostics(document, CODE)) == expected_count
