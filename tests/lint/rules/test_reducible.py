from pathlib import PurePath

import pytest
from inline_snapshot import snapshot

from skeleta.syntax import SourceInfo, read_source_file
from tests.lint.helpers import apply_fix_by_title, compute_diagnostics, format_diagnostics

CODE = "reducible"
COPIES = "S -> Subj 'sees' Obj\nSubj -> 'owls' | 'mice'\nObj -> 'mice' | 'owls'\n"
MERGED = "S -> Subj 'sees' Subj\nSubj -> 'owls' | 'mice'\n"
BISON_COPIES = "%token NUM\n%%\ns: 'p' {0} 'q' {1};\n{0}: 'a' | 'b';\n{1}: 'a' | 'b';\n"
UNUSED_RULE = "Unused -> 'x'\n"


def test_reducible_reports_copy_once():
    assert format_diagnostics(COPIES + UNUSED_RULE, CODE) == snapshot("""\
information[reducible] line 3 «Obj»
  `Obj` copies `Subj`
  related line 2 «Subj»: `Subj` is the original
  note: `Obj -> 'mice' | 'owls'` copies `Subj -> 'owls' | 'mice'`.
  fix: Replace `Obj` with `Subj`
  fix: Keep `Obj` apart
  fix: Minimize the whole grammar: 4 → 3 nonterminals, 6 → 4 rules
  fix: Minimize the whole grammar, and delete 1 unused rule
""")


def test_reducible_reports_dependent_copies_together():
    text = (
        "S -> Items '.' | Things '!'\n"
        "Items -> Item | Items 'and' Item\nItem -> 'tea' | 'milk'\n"
        "Things -> Thing | Things 'and' Thing\nThing -> 'tea' | 'milk'\n"
    )
    assert format_diagnostics(text, CODE) == snapshot("""\
information[reducible] line 4 «Things»
  `Things` and `Thing` copy `Items` and `Item`
  related line 2 «Items»: `Items` is the original
  related line 5 «Thing»: `Thing` copies `Item`
  note: `Things -> Thing | Things 'and' Thing` copies `Items -> Item | Items 'and' Item`.
  note: `Thing -> 'tea' | 'milk'` copies `Item -> 'tea' | 'milk'`.
  note: An LALR(1) parser cannot choose between `Item` and `Thing` before `'and'`. The merge removes that conflict.
  fix: Replace `Things` and `Thing` with `Items` and `Item`
  fix: Keep `Things` apart
  fix: Minimize the whole grammar: 5 → 3 nonterminals, 10 → 6 rules
""")
    assert apply_fix_by_title(text, "Replace", CODE) == (
        "S -> Items '.' | Items '!'\nItems -> Item | Items 'and' Item\nItem -> 'tea' | 'milk'\n"
    )
    [diagnostic] = compute_diagnostics(apply_fix_by_title(text, "Keep `Things` apart", CODE), CODE)
    assert diagnostic.message == "`Thing` copies `Item`"


def test_reducible_reports_role_names_that_conflict_and_renames_the_original():
    text = (
        "Decl -> 'var' int_ids ':' 'int' | 'var' real_ids ':' 'real'\n"
        "int_ids -> 'id' | 'id' ',' int_ids\nreal_ids -> 'id' | 'id' ',' real_ids\n"
    )
    assert format_diagnostics(text, CODE) == snapshot("""\
information[reducible] line 3 «real_ids»
  `real_ids` copies `int_ids`
  related line 2 «int_ids»: `int_ids` is the original
  note: `real_ids -> 'id' | 'id' ',' real_ids` copies `int_ids -> 'id' | 'id' ',' int_ids`.
  note: An LALR(1) parser cannot choose between `int_ids` and `real_ids` before `':'`. The merge removes that conflict.
  fix: Replace `real_ids` with `int_ids`, renamed to `ids`
  fix: Keep `real_ids` apart
  fix: Minimize the whole grammar: 3 → 2 nonterminals, 6 → 4 rules
""")
    assert apply_fix_by_title(text, "Replace", CODE) == (
        "Decl -> 'var' ids ':' 'int' | 'var' ids ':' 'real'\nids -> 'id' | 'id' ',' ids\n"
    )
    assert compute_diagnostics(text.replace("'var' real_ids", "'let' real_ids"), CODE) == []


@pytest.mark.parametrize(
    ("original", "copy", "other", "expected_name"),
    [
        ("OrderItem", "CancelItem", "Rest", "Item"),
        ("orderItem", "cancelItem", "rest", "item"),
        ("order_item", "cancel_item", "item", "order_item"),
        ("order_item", "cancel_item", "menu_item", "order_item"),
        ("order_list", "cancel_list", "rest", "order_list"),
        ("tea_item", "cancel_item", "rest", "item"),
        ("order_item", "order_item2", "rest", "order_item"),
    ],
)
def test_reducible_fix_gives_merged_copies_an_accurate_name(original, copy, other, expected_name):
    text = (
        f"S -> 'order' {original} | 'cancel' {copy} | {other}\n{original} -> 'tea' | 'milk'\n"
        f"{copy} -> 'tea' | 'milk'\n{other} -> 'thanks'\n"
    )
    assert apply_fix_by_title(text, "Replace", CODE) == (
        f"S -> 'order' {expected_name} | 'cancel' {expected_name} | {other}\n"
        f"{expected_name} -> 'tea' | 'milk'\n{other} -> 'thanks'\n"
    )


@pytest.mark.parametrize(
    ("extension", "template", "suffix"),
    [
        ("abnf", 's = "p" {0} "q" {1}\n{0} = "a" / "b"\n{1} = "a" / "b"\n', "-2nd-item"),
        ("y", BISON_COPIES, "_2nd_item"),
        ("y", BISON_COPIES, "_NUM"),
        ("y", BISON_COPIES, "_error"),
    ],
)
def test_reducible_fix_keeps_original_name_if_common_name_is_invalid(extension, template, suffix):
    original, copy = f"left{suffix}", f"right{suffix}"
    info = SourceInfo(PurePath(f"copies.{extension}"))
    document = read_source_file(template.format(original, copy), info).get_document()
    [diagnostic] = compute_diagnostics(document, CODE)
    assert diagnostic.fixes[0].title == f"Replace `{copy}` with `{original}`"
    fixed_text = apply_fix_by_title(document, "Replace", CODE)
    assert (fixed_text.count(original), fixed_text.count(copy)) == (3, 0)


def test_reducible_summarizes_many_copies():
    pairs = [(f"A{index}", f"B{index}", f"'{index}' | 'x{index}'") for index in range(11)]
    text = "S -> " + " ".join(f"{first} {second}" for first, second, _ in pairs)
    text += "".join(f"\n{first} -> {rhs}\n{second} -> {rhs}" for first, second, rhs in pairs)
    [diagnostic] = compute_diagnostics(text, CODE)
    assert diagnostic.message == snapshot(
        "11 definitions copy others or have rules that add no skeleton. The first: `B0` copies `A0`"
    )


def test_reducible_reports_subsumed_rule():
    text = "#> 2 : a x\nS -> A 'x' | B 'x' | B 'y'\nA -> 'a' | 'b'\nB -> 'a'\n"
    assert format_diagnostics(text, CODE) == snapshot("""\
information[reducible] line 2 «B 'x'»
  `S -> B 'x'` adds no skeleton, because `S -> A 'x'` derives all that it derives
  related line 2 «A 'x'»: `S -> A 'x'` subsumes it
  fix: Delete the rule (updates example counts)
  fix: Minimize the whole grammar: 3 → 3 nonterminals, 6 → 5 rules (updates example counts)
""")
    assert apply_fix_by_title(text, "Delete", CODE) == (
        "#> 1 : a x\nS -> A 'x' | B 'y'\nA -> 'a' | 'b'\nB -> 'a'\n"
    )


def test_reducible_reports_subsumed_rules_of_one_nonterminal_together():
    text = "S -> A 'x' | B 'x' | A 'y' | B 'y' | B\nA -> 'a' | 'b'\nB -> 'a'\n"
    [diagnostic] = compute_diagnostics(text, CODE)
    assert diagnostic.message == "2 rules of `S` add no skeleton"


def test_reducible_offers_no_deletion_while_start_symbol_is_suspicious():
    text = "N -> A B\nA -> 'a' | 'b'\nB -> 'a' | 'b'\nS -> N V\nV -> 'hoot'\n"
    [diagnostic] = compute_diagnostics(text, CODE)
    assert [fix.title for fix in diagnostic.fixes] == snapshot(
        [
            "Replace `B` with `A`",
            "Keep `B` apart",
            "Minimize the whole grammar: 5 → 4 nonterminals, 7 → 5 rules",
        ]
    )


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Replace `Obj` with `Subj`", MERGED + UNUSED_RULE),
        ("Keep `Obj` apart", COPIES.replace("\nObj", "\n# skeleta: keep\nObj") + UNUSED_RULE),
        ("Minimize the whole grammar:", MERGED + UNUSED_RULE),
        ("Minimize the whole grammar, and delete 1 unused rule", MERGED),
    ],
)
def test_reducible_fixes(title, expected):
    assert apply_fix_by_title(COPIES + UNUSED_RULE, title, CODE) == expected


def test_reducible_leaves_duplicates_to_duplicate_rule():
    assert compute_diagnostics("S -> 'a' | 'a'\n", CODE) == []
