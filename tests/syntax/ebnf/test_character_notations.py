"""The shared layer, through the two notations whose terminals are characters."""

import pickle
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from inline_snapshot import snapshot

import skeleta
from skeleta.budget import UNLIMITED
from skeleta.editing import apply_fix, apply_grammar_edit
from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Rule, Size
from skeleta.grammar.edit import GrammarEdit
from skeleta.ide.completion import compute_completions
from skeleta.ide.hover import describe_symbol
from skeleta.ide.refactorings import find_refactorings
from skeleta.syntax import build_example_edits, format_document
from skeleta.text.span import Position, Span
from tests.syntax import invariants
from tests.syntax.ebnf.expressions import (
    count_matches,
    count_parses,
    format_abnf,
    format_gbnf,
    generate_definitions,
    read_document,
)

FORMATTERS = {"gbnf": format_gbnf, "abnf": format_abnf}
SAMPLES = {
    "gbnf": """\
# A list.
root ::= "[" ( item  # first
    (","  item)* )? "]"
item ::= [a-z\\]]{1,3} | "\\n"+ |
         root
#> [ab,[c]]
#item> 1 : $'\\n'
""",
    "abnf": """\
  ; A list.
  root = "[" [ item  ; first
      *(","  ITEM) ] "]"
  item = 1*3ALPHA / 1*%x0A
  item =/ root / <prose>
  ;> [ab,[c]]
  ;item> 1 : $'\\n'
""",
}
read_gbnf = partial(read_document, extension="gbnf")


@pytest.fixture(scope="module", params=SAMPLES)
def extension(request):
    return request.param


@settings(max_examples=30)
@given(definitions=generate_definitions())
def test_parse_counts_equal_brute_force(extension, definitions):
    document = read_document(FORMATTERS[extension](definitions), extension)
    assert count_parses(document) == count_matches(definitions)


@settings(max_examples=20)
@given(definitions=generate_definitions())
def test_ambiguity_verdict_agrees_with_brute_force(definitions):
    document = read_gbnf(format_gbnf(definitions))
    result = skeleta.decide_ambiguity(document, budget=0.05)
    if result.verdict == "unambiguous":
        assert set(count_matches(definitions).values()) <= {1}
    elif result.verdict == "ambiguous":
        assert skeleta.parse(document, "".join(result.witness)).count > 1
        trees = [*result.trees, *(tree for cause in result.causes for tree in cause.trees)]
        nodes = [node for tree in trees for node in tree.iter_preorder()]
        assert {node.label for node in nodes if not isinstance(node, str)} <= set(definitions)


def test_every_prefix_is_readable(extension):
    for length in range(len(SAMPLES[extension]) + 1):
        invariants.check_document(read_document(SAMPLES[extension][:length], extension))


@settings(max_examples=40)
@given(data=st.data())
def test_mutated_text_satisfies_invariants(extension, data):
    sample, read_text = SAMPLES[extension], partial(read_document, extension=extension)
    start, source = data.draw(st.tuples(*[st.integers(0, len(sample))] * 2))
    removed_count, inserted_count = data.draw(st.tuples(st.integers(0, 8), st.integers(0, 8)))
    mutated = sample[:start] + sample[source:][:inserted_count] + sample[start + removed_count :]
    invariants.check_document(read_text(mutated))
    invariants.check_incremental(sample, mutated, read_text)
    invariants.check_formatting(mutated, read_text)


def test_examples_are_raw_text(extension):
    document = read_document(SAMPLES[extension], extension)
    assert [(item.start, "".join(item.words)) for item in document.examples] == [
        (None, "[ab,[c]]"),
        ("item", "\n"),
    ]
    assert document.get_doc_comment(0) == ["A list."]


@pytest.mark.parametrize("text", ["", " a", "a\r\n", "$'a'", "1 : a", "'\\", '"a b"', "\x00é😀"])
def test_example_line_round_trips(text):
    document = read_gbnf("root ::= .*\n")
    edited = document.reparse(
        build_example_edits(document, document.tokenizer.split_sentence(text))
    )
    assert [("".join(item.words), item.expected) for item in edited.examples] == [(text, True)]


def test_tree_has_named_nonterminals_and_input_characters():
    document = read_gbnf('root ::= (name ",")+ "end"?\nname ::= [a-z]{1,3}\n')
    report = pickle.loads(pickle.dumps(skeleta.parse(document, "xy,z,end")))
    assert str(report.parses[0].tree) == "(root (name x y) , (name z) , e n d)"
    assert document.grammar.size == Size(2, 2)


def test_two_matches_of_one_rhs_are_two_trees():
    document = read_gbnf('root ::= x* x*\nx ::= "a"\n')
    report = skeleta.parse(document, "a", explain=True)
    assert (report.count, report.choices) == snapshot(
        (2, ['"a" as `root` is an empty `x*` + `x*` "a", or `x*` "a" + an empty `x*`'])
    )
    assert skeleta.decide_ambiguity(document).causes[0].explanation == snapshot(
        "the boundary between `x*` and `x*` moves: the first `x*` matches `a` or the empty string"
    )


def test_repetition_ambiguity_lists_both_divisions():
    result = skeleta.decide_ambiguity(read_gbnf("root ::= word+\nword ::= [a-z]+\n"))
    assert (result.summary, result.causes[0].explanation) == snapshot(
        (
            "ambiguous: 2 causes found, shortest witness of 2 characters",
            "`word+` can divide `aa` into `aa`, or into `a` + `a`",
        )
    )


def test_failure_names_position_and_expected_characters():
    failure = skeleta.parse(read_gbnf('root ::= "id\\n" [0-9a-f]+'), "id\n1g", explain=True).failure
    assert (failure.position, failure.message, failure.notes) == snapshot(
        (
            4,
            'A whole `root` ends after "1", and nothing allows "g" there',
            ('What can come after "1": `[0-9a-f]`',),
        )
    )
    assert "".join(failure.closest.words) == snapshot("""\
id
1d\
""")


def test_samples_use_members_of_character_class():
    sentences = skeleta.generate(read_gbnf("root ::= [0-9]"), seed=1)
    assert {"".join(next(sentences)) for _ in range(200)} == set("0123456789")


@pytest.mark.parametrize(
    ("other", "witness"),
    [("root = %x61-6D / %x6E-7A", None), ("root = %x61-6C / %x6E-7A", "m"), ("root = ALPHA", "A")],
)
def test_compare_aligns_character_classes(other, witness):
    comparison = skeleta.compare(read_gbnf("root ::= [a-z]"), read_document(other, "abnf"))
    assert comparison.sentences == ("different" if witness else "same")
    assert witness is None or comparison.witness.sentence == witness


def test_repetition_of_nullable_item_is_cycle():
    diagnostics = skeleta.check(read_document('list = *item\nitem = ["a"]\n', "abnf"))
    assert [str(item) for item in diagnostics if item.code == "cycle"] == snapshot(
        [
            "1:8: warning[cycle]: `*item` repeats `item`, which can be empty, so each match has infinitely many trees: repeat an item that cannot be empty"
        ]
    )


@pytest.mark.parametrize(
    ("rhs", "message"),
    [
        ('"a"{10001}', "the repetition has 10,001 copies, and the limit is 10,000"),
        ('"a"{' + "9" * 5000 + "}", "the repetition has more than 10^30 copies"),
        ("(" * 5000 + '"a"' + ")" * 5000, "the expression has 101 levels of nesting"),
        ('"a"' + "?" * 5000, "the expression has 101 levels of nesting"),
        (f'("{"a" * 1000}"){{0,9999}}', "the expansion of all operators has 5,"),
    ],
    ids=["count", "digits", "groups", "operators", "expansion"],
)
def test_limit_is_error_at_its_line(rhs, message):
    document = read_gbnf(f'root ::= big "b"\nbig ::= {rhs}\n')
    [diagnostic] = skeleta.check(document)
    assert (diagnostic.code, diagnostic.span.line) == ("syntax", 1)
    assert diagnostic.message.startswith(message)


def apply_edit(text, edit, extension="gbnf"):
    return apply_grammar_edit(read_document(text, extension), edit).document.text


def test_rename_reaches_groups_and_examples(extension):
    text = apply_edit(SAMPLES[extension], GrammarEdit(rename={"item": "entry"}), extension)
    assert text == SAMPLES[extension].replace("item", "entry").replace("ITEM", "entry")


def test_rename_of_root_is_refused():
    with pytest.raises(UnsupportedEditError, match=r"^`root` must remain the start symbol"):
        apply_edit('root ::= "a"\n', GrammarEdit(rename={"root": "top"}))


def test_deletion_keeps_comments():
    text = 'a = "x" /  ; one\n    "y" /  ; two\n    DIGIT  ; three\n\nb = "z" ; four\n'
    assert apply_edit(text, GrammarEdit({1: [], 2: [], 3: []}), "abnf") == snapshot("""\
; one
; two
a = "x"  ; three

; four
""")


def test_edit_changes_every_use_of_shared_group():
    text = 'root ::= (a | b | a) "x" (a|b|a)*\na ::= "a"\nb ::= "b"\n'
    assert apply_edit(text, GrammarEdit({5: []})) == snapshot("""\
root ::= (a | b) "x" (a|b)*
a ::= "a"
b ::= "b"
""")


def test_replacement_changes_only_differing_items():
    text = 'root ::= ( a|a )*   a a  [x-z]\na ::= "a"\n'
    first, _, _, last = read_gbnf(text).grammar.rules[0].rhs
    edit = GrammarEdit(
        {0: [Rule("root", (first, "pair", last)), Rule("root", ())]},
        append=[Rule("pair", ("a", "a"))],
    )
    assert apply_edit(text, edit) == snapshot("""\
root ::= ( a|a )*   pair  [x-z] | ""
a ::= "a"
pair ::= a a
""")


def test_merge_moves_rules_into_one_definition():
    text = 'root ::= a+ b+\na ::= "a"\nb ::= "b" b?\n'
    assert apply_edit(text, GrammarEdit(rename={"b": "a"})) == snapshot("""\
root ::= a+ a+
a ::= "a" | "b" a?
""")


def test_format_keeps_alignment_and_line_breaks():
    text = 'root::=a|( b   "c"|a )*  \n\n\n\na    ::= "a  "\nlong ::= "b"   # note\n\nb   ::=  a'
    assert format_document(read_gbnf(text)) == snapshot("""\
root ::= a | ( b "c" | a )*


a    ::= "a  "
long ::= "b"   # note

b ::= a
""")


def test_completion_offers_names_outside_strings():
    document = read_gbnf('root ::= (it "it" item+)\nitem ::= "a"\n')
    context = document.get_completion_context(Position(0, 12))
    assert [item.label for item in compute_completions(document, UNLIMITED, context).items] == [
        "item"
    ]
    assert document.get_completion_context(Position(0, 16)) is None


def test_hover_names_no_helper():
    document = read_gbnf('root ::= item ("," item)* "\\n"\n# One entry.\nitem ::= [a-c]+ | "-"\n')
    assert describe_symbol(document, "item") == snapshot(
        [
            """\
```gbnf
item ::= [a-c]+
item ::= "-"
```\
""",
            "One entry.",
            """\
- **Used** 2 times, by `root`
- **Derives:** `-`, `a`, `aa`, `aaa`, `aaaa`
- **Not nullable**
- **FIRST:** `[a-c-]`
- **FOLLOW:** `[\\n,]`\
""",
        ]
    )


def test_refactorings_reach_groups_and_use_valid_names():
    document = read_gbnf('root ::= term ("+" term)*\nterm ::= "a" | [0-9]+\n')
    fixes = [item.fix for item in find_refactorings(document, Span(0, 9, 0, 13))]
    assert [apply_fix(document, fix).document.text for fix in fixes] == snapshot(
        [
            'root ::= "a" ("+" "a" | "+" [0-9]+)* | [0-9]+ ("+" "a" | "+" [0-9]+)*\n',
            """\
root ::= "a" ("+" term)* | [0-9]+ ("+" term)*
term ::= "a" | [0-9]+
""",
            """\
root ::= root-part ("+" term)*
term ::= "a" | [0-9]+
root-part ::= term
""",
            """\
root ::= root-part ("+" root-part)*
term ::= "a" | [0-9]+
root-part ::= term
""",
        ]
    )
