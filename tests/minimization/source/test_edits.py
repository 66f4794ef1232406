"""What a suggestion does to the source text."""

from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot

import skeleta
from skeleta.budget import Budget
from skeleta.minimization import select_steps
from skeleta.text.edit import apply_edits
from tests.lint.helpers import compute_diagnostics
from tests.minimization.support import (
    assert_nothing_discarded,
    format_exact_grammar,
    have_same_skeletons,
    minimize_document,
    minimize_text,
)
from tests.oracles import generate_grammars
from tests.syntax.support import embed_grammars, read_embedded, read_toy

WEIGHTED_ALTERNATIVES = (
    "S -> A 'x' [0.2] | B 'x' [0.6] | 'y' [0.2]\nA -> 'a' [1.0]\nB -> 'b' [1.0]\n"
)


def test_merge_retains_most_used_name_comments_and_notation():
    suggestion = minimize_text(
        "# Birds\nS  ::= Subj 'sees' Obj   // both\n  | Obj 'runs'\n\n# Who\n"
        "Subj ::= 'owls'\nObj ::= 'owls'\n#Subj> owls\n"
    )
    assert suggestion.text == (
        "# Birds\nS  ::= Obj 'sees' Obj   // both\n  | Obj 'runs'\n\n# Who\n"
        "Obj ::= 'owls'\n#Obj> owls\n"
    )


def test_merge_retains_name_of_start_symbol():
    assert minimize_text("S -> 'a' T | 'b'\nT -> 'a' T | 'b'\n").text == "S -> 'a' S | 'b'\n"


def test_edits_update_expected_count_that_was_correct():
    suggestion = minimize_text("#> 2 : a\n#> 5 : a\n#> a\nS -> A | B\nA -> 'a'\nB -> 'a'\n")
    assert suggestion.text == "#> 1 : a\n#> 5 : a\n#> a\nS -> A\nA -> 'a'\n"
    assert suggestion.notes == snapshot(
        (
            "The example on line 1 now expects 1 tree, not 2: some trees differ only in their "
            "labels.",
        )
    )


def test_weighted_merge_scales_weights():
    suggestion = minimize_text(WEIGHTED_ALTERNATIVES)
    assert suggestion.text == (
        "S -> A_OR_B 'x' [0.8] | 'y' [0.2]\nA_OR_B -> 'a' [0.25]\nA_OR_B -> 'b' [0.75]\n"
    )
    assert suggestion.notes == ()


def test_weighted_merge_reports_rounding():
    text = WEIGHTED_ALTERNATIVES.replace("[0.6] | 'y' [0.2]", "[0.4] | 'y' [0.4]")
    suggestion = minimize_text(text)
    assert suggestion.text == snapshot("""\
S -> A_OR_B 'x' [0.6] | 'y' [0.4]
A_OR_B -> 'a' [0.33333333333333333]
A_OR_B -> 'b' [0.66666666666666667]
""")
    assert suggestion.notes == ("Rounded 2 new probabilities.",)


def test_weighted_merge_does_not_sum_rounded_weights_above_one():
    suggestion = minimize_text(
        "S -> A [0.334] | B [0.334] | C [0.334]\nA -> 'a' [1.0]\nB -> 'a' [1.0]\nC -> 'a' [1.0]\n"
    )
    assert max(rule.weight for rule in suggestion.grammar.rules) <= 1


def test_edits_and_reasons_use_notation_of_document():
    document = read_toy(
        ';> 2 : a x\nS <- A "x" / B "x" / A "y" .  A <- "a" / "b" .  B <- "a" .  ; note\n'
    )
    suggestion = minimize_document(document)
    assert suggestion.text == snapshot("""\
;> 1 : a x
S <- A "x" / A "y" .  A <- "a" / "b" .    ; note
""")
    assert [step.reason for step in suggestion.steps] == snapshot(
        ['`S <- B "x"` adds no skeleton, because `S <- A "x"` derives all that it derives']
    )


def test_edits_change_only_selected_grammar_of_host_file():
    region = ("nltk", "S -> A | B\nA -> 'a'\nB -> 'a'\n")
    document = read_embedded(embed_grammars(first=region, second=region)).get_document("second")
    expected = embed_grammars(first=region, second=("nltk", "S -> A\nA -> 'a'\n"))
    assert minimize_document(document).text == expected


@given(
    generate_grammars(nonterminals="SABCD", max_rules=10, max_rank=2),
    st.sampled_from("SABCD"),
    st.integers(0, 9),
)
def test_edits_preserve_every_root_and_steps_cover_every_change(grammar, example_root, rule_index):
    lines = format_exact_grammar(grammar).splitlines()
    line_index = rule_index + 1
    is_suppressed = line_index < len(lines) and rule_index % 2 == 1
    if is_suppressed:
        lines[line_index] += "  # skeleta: ignore[reducible]"
    text = "\n".join([*lines, f"#{example_root}> a", ""])
    suggestion = minimize_text(text)
    assert apply_edits(text, suggestion.edits) == suggestion.text
    assert_nothing_discarded(suggestion)
    if is_suppressed:
        assert lines[line_index] in suggestion.text.splitlines()

    reachable = {"S", example_root}
    for _ in grammar.nonterminals:
        reachable |= {
            symbol for rule in grammar.rules if rule.lhs in reachable for symbol in rule.rhs
        }
    roots = {"S", example_root, *(set(grammar.nonterminals) - reachable)}
    root_pairs = [(root, suggestion.renames.get(root, root)) for root in roots]
    assert have_same_skeletons(grammar, suggestion.grammar, root_pairs)

    attributed_indices = {index for step in suggestion.steps for index in step.rule_indices}
    for index, rule in enumerate(grammar.rules):
        assert rule in suggestion.grammar.rules or index in attributed_indices


ABNF_LISTS = """\
order = items ";" things ";" (first / second)
first = "1" *(yes / no)
second = "2" (yes / no)
items = item *("," item)
things = thing *("," thing)
item = "tea" / "milk"
thing = "tea" / "milk"
yes = "y"
no = "n"
"""


def test_steps_and_edits_name_no_helper():
    document = skeleta.load(ABNF_LISTS, notation="abnf")
    suggestion = minimize_document(document)
    assert [(step.id, step.symbols, step.depends_on) for step in suggestion.steps] == snapshot(
        [
            (1, ("item", "thing"), ()),
            (2, ("items", "things"), (1,)),
            (3, ("first", "second"), ()),
            (4, ("yes", "no"), ()),
        ]
    )
    assert suggestion.text == snapshot("""\
order = items ";" items ";" (first-or-second)
first-or-second = "1" *(yes-or-no) / "2" (yes-or-no)
items = item *("," item)
item = "tea" / "milk"
yes-or-no = "y" / "n"
""")
    assert suggestion.notes == ()
    selected = select_steps(document, suggestion, Budget(60), only=[2])
    assert selected.renames == {"thing": "item", "things": "items"}


def test_copy_of_repetition_is_one_finding():
    [diagnostic] = compute_diagnostics(skeleta.load(ABNF_LISTS, notation="abnf"), "reducible")
    assert diagnostic.message == "`things` and `thing` copy `items` and `item`"


def test_step_and_fix_name_what_a_transformer_loses():
    text = 'start: a b _c _d\na: "x" | "y"\nb: "x" | "y"\n_c: "x" | "y"\n_d: "x" | "y"\n'
    document = skeleta.load(text, notation="lark")
    [step, inlined_step] = minimize_document(document).steps
    assert inlined_step.warnings == ()
    assert step.warnings == (
        "Removes the name `b`, which a transformer or other code may refer to.",
    )
    [diagnostic, inlined_diagnostic] = compute_diagnostics(document, "reducible")
    assert inlined_diagnostic.fixes[0].title == "Replace `_d` with `_c`"
    assert diagnostic.fixes[0].title == (
        "Replace `b` with `a` (removes names that a transformer may use)"
    )
