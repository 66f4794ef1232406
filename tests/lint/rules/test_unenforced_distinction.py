from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot

from skeleta.grammar import Grammar, Rule
from skeleta.syntax import read
from tests.lint.helpers import compute_diagnostics, compute_fixed_text, format_diagnostics
from tests.oracles import count_trees_by_sentence, generate_grammars

CODE = "unenforced-distinction"
LEXICON = "NP_sg -> 'owl'\nNP_pl -> 'owls'\nVP_sg -> 'hoots'\nVP_pl -> 'hoot'\n"
UNIONS = f"S -> NP VP\nNP -> NP_sg | NP_pl\nVP -> VP_sg | VP_pl\n{LEXICON}"


def apply_fix(text, fix_index):
    return compute_fixed_text(text, compute_diagnostics(text, CODE)[0].fixes[fix_index])


def list_sentences(text):
    return set(count_trees_by_sentence(read(text).grammar, 4))


def test_unenforced_distinction_shows_sentence_and_offers_repair_before_merge():
    assert format_diagnostics(UNIONS, CODE) == snapshot("""\
warning[unenforced-distinction] line 4 «NP_sg»
  `NP_sg` and `NP_pl` fit all the same contexts, so number agreement is not enforced: `owls hoots` parses, as well as `owl hoots`
  related line 5 «NP_pl»: `NP_pl` is defined here
  related line 1 «NP VP»: `S -> NP VP` could require agreement
  fix: Require agreement: `S -> NP_sg VP_sg` and `S -> NP_pl VP_pl`
  fix: Merge `NP_sg` and `NP_pl` into `NP` (sentences stay the same)
warning[unenforced-distinction] line 6 «VP_sg»
  `VP_sg` and `VP_pl` fit all the same contexts, so number agreement is not enforced: `owl hoot` parses, as well as `owl hoots`
  related line 7 «VP_pl»: `VP_pl` is defined here
  related line 1 «NP VP»: `S -> NP VP` could require agreement
  fix: Require agreement: `S -> NP_sg VP_sg` and `S -> NP_pl VP_pl`
  fix: Merge `VP_sg` and `VP_pl` into `VP` (sentences stay the same)
""")
    assert apply_fix(UNIONS, 0) == snapshot("""\
S -> NP_sg VP_sg | NP_pl VP_pl
NP_sg -> 'owl'
NP_pl -> 'owls'
VP_sg -> 'hoots'
VP_pl -> 'hoot'
""")
    assert apply_fix(UNIONS, 1) == snapshot("""\
S -> NP VP
VP -> VP_sg | VP_pl
NP -> 'owl'
NP -> 'owls'
VP_sg -> 'hoots'
VP_pl -> 'hoot'
""")


def test_unenforced_distinction_repair_deletes_disagreeing_rules():
    text = f"S -> NP_sg VP_sg | NP_sg VP_pl | NP_pl VP_sg | NP_pl VP_pl\n{LEXICON}"
    assert apply_fix(text, 0) == f"S -> NP_sg VP_sg | NP_pl VP_pl\n{LEXICON}"


def test_unenforced_distinction_repair_follows_heads_and_not_objects():
    text = """\
S -> NP VP
NP -> 'the' N | NP PP
VP -> V NP | VP PP
PP -> 'near' NP
N -> NSing | NPlur
V -> VSing | VPlur
NSing -> 'owl'
NPlur -> 'owls'
VSing -> 'sees'
VPlur -> 'see'
"""
    assert compute_diagnostics(text, CODE)[0].message == snapshot(
        "`NSing` and `NPlur` fit all the same contexts, so number agreement is not enforced: `the owls sees the owl` parses, as well as `the owl sees the owl`"
    )
    repaired_text = apply_fix(text, 0)
    assert repaired_text == snapshot("""\
S -> NPSing VPSing | NPPlur VPPlur
NP -> 'the' N | NP PP
PP -> 'near' NP
N -> NSing | NPlur
NSing -> 'owl'
NPlur -> 'owls'
VSing -> 'sees'
VPlur -> 'see'
NPSing -> 'the' NSing | NPSing PP
VPSing -> VSing NP | VPSing PP
NPPlur -> 'the' NPlur | NPPlur PP
VPPlur -> VPlur NP | VPPlur PP
""")
    assert compute_diagnostics(repaired_text, CODE) == []


def test_unenforced_distinction_repair_makes_child_agree_with_parent():
    text = """\
S -> NP_sg 'hoots' | NP_pl 'hoot'
NP_sg -> 'the' N_sg | 'the' N_pl
NP_pl -> 'the' N_sg | 'the' N_pl
N_sg -> 'owl'
N_pl -> 'owls'
"""
    assert format_diagnostics(text, CODE) == snapshot("""\
warning[unenforced-distinction] line 4 «N_sg»
  `N_sg` and `N_pl` fit all the same contexts, so number agreement is not enforced: `the owls hoots` parses, as well as `the owl hoots`
  related line 5 «N_pl»: `N_pl` is defined here
  related line 2 «'the' N_sg»: `NP_sg -> 'the' N_sg` could require agreement
  fix: Require agreement: `NP_sg -> 'the' N_sg` and `NP_pl -> 'the' N_pl`
  fix: Merge `N_sg` and `N_pl` into `N` (sentences stay the same)
""")


def test_unenforced_distinction_splits_neighbor_and_then_names_equal_copies():
    text = "S -> NP_sg VP | NP_pl VP\nVP -> 'hoots' | 'hoot'\nNP_sg -> 'owl'\nNP_pl -> 'owls'\n"
    split_text = apply_fix(text, 0)
    assert split_text == snapshot("""\
S -> NP_sg VP_sg | NP_pl VP_pl
NP_sg -> 'owl'
NP_pl -> 'owls'
VP_sg -> 'hoots' | 'hoot'
VP_pl -> 'hoots' | 'hoot'
""")
    assert format_diagnostics(split_text, CODE) == snapshot("""\
warning[unenforced-distinction] line 2 «NP_sg»
  `NP_sg` and `NP_pl` fit all the same contexts, so number agreement is not enforced: `owls hoots` parses, as well as `owl hoots`
  related line 3 «NP_pl»: `NP_pl` is defined here
  related line 4 «VP_sg»: `VP_sg` has the rules of every value
  related line 5 «VP_pl»: `VP_pl` has the rules of every value
  note: `VP_sg` and `VP_pl` have the same rules. Delete from each the rules that do not apply to it.
  fix: Add `owls hoots` as an example that must not parse
  fix: Merge `NP_sg` and `NP_pl` into `NP` (sentences stay the same)
  fix: Add `owl hoots` as an example that must not parse
""")


def test_unenforced_distinction_takes_repeated_suffixes_for_feature():
    text = UNIONS.replace("_sg", "_3sg").replace("_pl", "_non3sg")
    assert apply_fix(text, 0).splitlines()[0] == "S -> NP_3sg VP_3sg | NP_non3sg VP_non3sg"


def test_unenforced_distinction_reports_each_name_once():
    text = "S -> N_1sg 'x' | N_3sg 'x' | N_3pl 'x'\nN_1sg -> 'I'\nN_3sg -> 'he' | 'it'\nN_3pl -> 'they'"
    [diagnostic] = compute_diagnostics(text, CODE)
    assert diagnostic.message.partition(" fit")[0] == "`N_1sg`, `N_3sg` and `N_3pl`"


def test_unenforced_distinction_lets_author_reject_either_sentence():
    text = "S -> 'he' V | 'he' V 'it'\nV -> V_trans | V_intrans\nV_trans -> 'saw'\nV_intrans -> 'slept'"
    assert format_diagnostics(text, CODE) == snapshot("""\
warning[unenforced-distinction] line 3 «V_trans»
  `V_trans` and `V_intrans` fit all the same contexts, so their distinction is not enforced: `he slept` parses, as well as `he saw`
  related line 4 «V_intrans»: `V_intrans` is defined here
  fix: Add `he slept` as an example that must not parse
  fix: Merge `V_trans` and `V_intrans` into `V` (sentences stay the same)
  fix: Add `he saw` as an example that must not parse
""")


def test_unenforced_distinction_reports_parents_but_not_their_parts():
    text = """\
S -> NP_sg 'left' | NP_pl 'left'
NP_sg -> 'the' N_sg
NP_pl -> 'the' N_pl
N_sg -> 'owl'
N_pl -> 'owls'
"""
    assert [diagnostic.span.line for diagnostic in compute_diagnostics(text, CODE)] == [1]


def test_unenforced_distinction_fixes_keep_weights_normalized():
    text = """\
S -> NP VP [1.0]
NP -> NP_sg [0.5] | NP_pl [0.5]
VP -> VP_sg [0.5] | VP_pl [0.5]
NP_sg -> 'owl' [1.0]
NP_pl -> 'owls' [1.0]
VP_sg -> 'hoots' [1.0]
VP_pl -> 'hoot' [1.0]
"""
    assert apply_fix(text, 0) == snapshot("""\
S -> NP_sg VP_sg [0.5] | NP_pl VP_pl [0.5]
NP_sg -> 'owl' [1.0]
NP_pl -> 'owls' [1.0]
VP_sg -> 'hoots' [1.0]
VP_pl -> 'hoot' [1.0]
""")
    assert apply_fix(text, 1) == snapshot("""\
S -> NP VP [1.0]
VP -> VP_sg [0.5] | VP_pl [0.5]
NP -> 'owl' [0.5]
NP -> 'owls' [0.5]
VP_sg -> 'hoots' [1.0]
VP_pl -> 'hoot' [1.0]
""")


@pytest.mark.parametrize(
    "names",
    [
        ("NPsg", "NPpl"),
        ("NP_SING_X", "NP_PL_X"),
        ("SgNoun", "PlNoun"),
        ("noun-m", "noun-f"),
        ("Pro_nom", "Pro_acc"),
        ("expr_int", "expr_bool"),
        ("Item1", "Item2"),
    ],
)
def test_unenforced_distinction_recognizes_naming_styles(names):
    text = "S -> {0} 'x' | {1} 'x'\n{0} -> 'a' | 'b'\n{1} -> 'cc'\n".format(*names)
    [diagnostic] = compute_diagnostics(text, CODE)
    assert diagnostic.message.partition(": ")[2] == "`cc x` parses, as well as `a x`"


@pytest.mark.parametrize(
    "text",
    [
        f"S -> NP_sg VP_sg | NP_pl VP_pl\n{LEXICON}",
        f"S -> NP_sg VP_sg | NP_pl VP_pl | 'see' NP\nNP -> NP_sg | NP_pl\n{LEXICON}",
        "S -> stmt_if | stmt_for\nstmt_if -> 'if' S | 'a'\nstmt_for -> 'for' S",
        "S -> 'x' OP_LE 'x' | 'x' OP_GE 'x'\nOP_LE -> '<='\nOP_GE -> '>='",
        "S -> Cats 'x' | Dogs 'x'\nCats -> 'a' | 'b'\nDogs -> 'c'",
        "S -> 'x'\nA -> N_sg | N_pl\nN_sg -> 'a'\nN_pl -> 'b'",
        f"S -> S_sg | S_pl | S 'and' S\nS_sg -> NP_sg VP_sg\nS_pl -> NP_pl VP_pl\n{LEXICON}",
        "S -> NP V\nNP -> NP_m | NP_f\nNP_m -> D_m N_m\nNP_f -> D_f N_f\nV -> 'come'\n"
        "D_m -> 'el'\nD_f -> 'la'\nN_m -> 'gato'\nN_f -> 'gata'",
        "S_sg -> 'a' | S_pl\nS_pl -> 'b'",
    ],
)
def test_unenforced_distinction_ignores_enforced_splits_and_design(text):
    assert compute_diagnostics(text, CODE) == []


@given(generate_grammars(), st.randoms(use_true_random=True))
def test_unenforced_distinction_repair_adds_no_sentence_and_merge_changes_none(grammar, random):
    split_names = [name for name in grammar.nonterminals if name != grammar.start][:2]
    variants = {name: [f"{name}_sg", f"{name}_pl"] for name in split_names}
    rules = [
        Rule(random.choice(variants.get(lhs, [lhs])), symbols)
        for lhs, rhs, _ in grammar.rules
        for symbols in product(*(variants.get(symbol, [symbol]) for symbol in rhs))
    ]
    lines = [f"{rule.lhs} -> {' '.join(map(str, rule.rhs))}" for rule in rules]
    text = "\n".join([*lines, f"%start {grammar.start}\n"])
    if read(text).grammar != Grammar(grammar.start, tuple(rules)):
        return  # A member without rules is read as a terminal.
    for diagnostic in compute_diagnostics(text, CODE):
        [merge] = [fix for fix in diagnostic.fixes if fix.title.startswith("Merge")]
        sentences = list_sentences(text)
        assert list_sentences(compute_fixed_text(text, merge)) == sentences
        for repair in diagnostic.fixes:
            assert list_sentences(compute_fixed_text(text, repair)) <= sentences
