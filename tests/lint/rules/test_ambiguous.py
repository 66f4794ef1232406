import pytest
from inline_snapshot import snapshot

from skeleta.ambiguity import decide_ambiguity
from skeleta.budget import UNLIMITED
from skeleta.lint.rules.ambiguous import MAX_REPORTED_CAUSES
from skeleta.syntax import read
from tests.lint.helpers import (
    apply_fix_by_title,
    compute_diagnostics,
    compute_fixed_text,
    format_diagnostics,
)

CODE = "ambiguous"
ARITHMETIC = "E -> E '+' E\nE -> E '*' E\nE -> 'x'\n"
DANGLING_ELSE = "S -> 'if' S\nS -> 'if' S 'else' S\nS -> 'go'\n"


def list_messages(text):
    return [diagnostic.message for diagnostic in compute_diagnostics(text, CODE)]


def accept_first_cause(text):
    return apply_fix_by_title(text, "Accept this cause", CODE)


def test_ambiguous_marks_last_competing_rule_and_links_to_other():
    assert format_diagnostics(DANGLING_ELSE, CODE) == snapshot("""\
warning[ambiguous] line 2 «'if' S 'else' S»
  Ambiguous (dangling else): `'else' S` can belong to the inner or the outer `'if'`. Shortest witness: `if if go else go`
  related line 1 «'if' S»: It competes with `S -> 'if' S`
  note: The trees differ on `if if go else go` as `S`, in rules on lines 1 and 2.
  Tree 1: S -> 'if' S: (S if (S if (S go) else (S go)))
  Tree 2: S -> 'if' S 'else' S: (S if (S if (S go)) else (S go))
  fix: Add the witness as an example line: `if if go else go`
  fix: Accept this cause with a comment: dangling else in `if if go else go`
""")


def test_ambiguous_is_information_with_probabilities_in_weighted_grammar():
    text = "S -> A [0.2] | B [0.6] | A [0.2]\nA -> 'x' 'y' [0.5] | 'z' [0.5]\nB -> 'x' 'y' [1.0]\n"
    assert format_diagnostics(text, CODE) == snapshot("""\
information[ambiguous] line 2 «'x' 'y' [0.5]»
  Ambiguous (trees that differ only in labels): `x y` can be `A` or `B`, with the same skeleton. Shortest witness: `x y`
  related line 3 «'x' 'y' [1.0]»: Tree 2 uses `B -> 'x' 'y'`
  related line 1 «A [0.2]»: Tree 1 uses `S -> A`
  related line 1 «B [0.6]»: Tree 2 uses `S -> B`
  note: The trees differ on `x y` as `S`, in rules on lines 1-3.
  note: They differ only in labels, so minimizing the grammar may remove this ambiguity.
  Tree 1, probability 0.2 (25% of the two): S -> A: (S (A x y))
  Tree 2, probability 0.6 (75% of the two): S -> B: (S (B x y))
  fix: Add the witness as an example line: `x y`
  fix: Accept this cause with a comment: trees that differ only in labels in `x y`
""")


@pytest.mark.parametrize(
    ("text", "words"), [(ARITHMETIC, ("x", "+", "x", "+", "x")), ("S -> A |\nA ->\n", ())]
)
def test_ambiguous_fix_adds_witness_as_example_once(text, words):
    fixed_text = apply_fix_by_title(text, "Add the witness", CODE)
    assert [example.words for example in read(fixed_text).examples] == [words]
    old_titles, new_titles = (
        [fix.title for fix in compute_diagnostics(version, CODE)[0].fixes]
        for version in (text, fixed_text)
    )
    assert new_titles == [title for title in old_titles if not title.startswith("Add the witness")]


def test_ambiguous_accept_comment_covers_only_its_cause():
    text = accept_first_cause("E -> E ']' E | 'x'\n")
    assert text == "# skeleta: accept[E -> E ']' E]\nE -> E ']' E | 'x'\n"
    assert list_messages(text) == []
    assert list_messages(text.replace("'x'", "'x' | '-' E")) == snapshot(
        [
            "Ambiguous (operator precedence): the relative precedence of `E -> E ']' E` and `E -> '-' E` is not specified. Shortest witness: `- x ] x`"
        ]
    )


def test_ambiguous_accept_comment_covers_one_kind_of_one_operator_set():
    text = accept_first_cause(ARITHMETIC)
    assert len(list_messages(text)) == 1
    text = accept_first_cause(text)
    assert list_messages(text) == []
    assert len(list_messages(f"{text}E -> E '-' E\n")) == 2


def test_ambiguous_accept_comment_is_independent_of_rule_order():
    lines = accept_first_cause(DANGLING_ELSE).splitlines()
    assert list_messages("\n".join(reversed(lines))) == []


def test_ambiguous_limits_causes_and_searches_past_accepted_ones():
    text = "".join(
        f"S -> 'in{index}' N{index}\nN{index} -> N{index} N{index} | 'x'\n" for index in range(62)
    )
    suffixes = [message.rpartition("`")[2] for message in list_messages(text)]
    assert sorted(suffixes) == [""] * (MAX_REPORTED_CAUSES - 1) + [
        " (at least 40 more causes not shown)"
    ]
    text += "".join(f"# skeleta: accept[N{index} -> N{index} N{index}]\n" for index in range(61))
    assert list_messages(text) == snapshot(
        [
            "Ambiguous (associativity): `N61 -> N61 N61` can group to the left or to the right. Shortest witness: `in61 x x x`"
        ]
    )


def test_ambiguous_respects_ignore_comments():
    assert [diagnostic.span.line for diagnostic in compute_diagnostics(ARITHMETIC, CODE)] == [0, 1]
    assert list_messages(ARITHMETIC.replace("\n", "\n# skeleta: ignore[ambiguous]\n", 1)) == []
    assert list_messages(f"{ARITHMETIC}# skeleta: ignore-file[ambiguous]\n") == []


def test_ambiguous_precedence_fixes_remove_ambiguity():
    assert format_diagnostics(ARITHMETIC, CODE) == snapshot("""\
warning[ambiguous] line 1 «E '+' E»
  Ambiguous (associativity): `E '+' E` and `E '*' E` can each group to the left or to the right. Shortest witness: `x + x + x`
  related line 2 «E '*' E»: The same applies to `E -> E '*' E`
  note: The trees differ on `x + x + x` as `E`, in rules on line 1.
  Tree 1: E -> E '+' E: (E (E (E x) + (E x)) + (E x))
  Tree 2: E -> E '+' E: (E (E x) + (E (E x) + (E x)))
  fix: Rewrite `E` into precedence levels, from loosest to tightest: left-associative `'+'`, left-associative `'*'` (trees change; sentences do not)
  fix: Add the witness as an example line: `x + x + x`
  fix: Accept this cause with a comment: associativity in `x + x + x`
warning[ambiguous] line 2 «E '*' E»
  Ambiguous (operator precedence): the relative precedence of `E -> E '+' E` and `E -> E '*' E` is not specified. Shortest witness: `x + x * x`
  related line 1 «E '+' E»: It competes with `E -> E '+' E`
  note: The trees differ on `x + x * x` as `E`, in rules on lines 1 and 2.
  Tree 1: E -> E '+' E: (E (E x) + (E (E x) * (E x)))
  Tree 2: E -> E '*' E: (E (E (E x) + (E x)) * (E x))
  fix: Rewrite `E` into precedence levels, from loosest to tightest: left-associative `'+'`, left-associative `'*'` (trees change; sentences do not)
  fix: Add the witness as an example line: `x + x * x`
  fix: Accept this cause with a comment: operator precedence in `x + x * x`
""")
    *precedence_fixes, _example_fix, _accept_fix = compute_diagnostics(ARITHMETIC, CODE)[0].fixes
    for fix in precedence_fixes:
        grammar = read(compute_fixed_text(ARITHMETIC, fix)).grammar
        assert decide_ambiguity(grammar, UNLIMITED).verdict == "unambiguous"


MISTYPED_OPERATOR = """\
Statement -> Labeled | Expression ';'
Labeled -> NAME ':' Statement | 'case' Expression ':' Statement
Expression -> Or
Or -> Sum | Or ':' Sum
Sum -> Product | Sum '+' Product
Product -> Atom | Product '*' Atom
Atom -> NAME | '(' Expression ')'
NAME -> 'o'
"""


def test_ambiguous_marks_rule_that_several_causes_share():
    assert format_diagnostics(MISTYPED_OPERATOR, CODE) == snapshot("""\
warning[ambiguous] line 4 «Or ':' Sum»
  This rule is in both causes found. Ambiguous (overlapping alternatives): `Statement -> Labeled` and `Statement -> Expression ';'` both derive `NAME : NAME ;`. Shortest witness: `NAME : NAME ;`
  related line 2 «NAME ':' Statement»: Tree 1 uses `Labeled -> NAME ':' Statement`
  related line 1 «Expression ';'»: The trees use `Statement -> Expression ';'` on different words
  related line 1 «Labeled»: Tree 1 uses `Statement -> Labeled`
  related line 5 «Product»: Tree 2 uses `Sum -> Product`
  related line 6 «Atom»: Tree 2 uses `Product -> Atom`
  related line 7 «NAME»: Tree 2 uses `Atom -> NAME`
  related line 3 «Or»: The trees use `Expression -> Or` on different words
  related line 4 «Sum»: The trees use `Or -> Sum` on different words
  note: The trees differ on `NAME : NAME ;` as `Statement`, in rules on lines 1-7.
  note: Shortest witness: `o : o ;`
  note: Ambiguous (attachment): ": NAME ;" goes with "NAME", or with "case NAME : NAME", as a child of `Labeled`. Witness: `case NAME : NAME : NAME ;`
  Tree 1: Statement -> Labeled: (Statement (Labeled NAME : (Statement (Expression (Or (Sum (Product (Atom NAME))))) ;)))
  Tree 2: Statement -> Expression ';': (Statement (Expression (Or (Or (Sum (Product (Atom NAME)))) : (Sum (Product (Atom NAME))))) ;)
  fix: Add the witness as an example line: `o : o ;`
  fix: Accept this cause with a comment: overlapping alternatives in `NAME : NAME ;`
  fix: Accept this cause with a comment: attachment in `case NAME : NAME : NAME ;`
""")
    assert list_messages(MISTYPED_OPERATOR.replace("Or ':'", "Or '|'")) == []


def test_ambiguous_accepts_shared_causes_one_at_a_time():
    [message] = list_messages(accept_first_cause(MISTYPED_OPERATOR))
    assert message == snapshot(
        'Ambiguous (attachment): ": NAME ;" goes with "NAME", or with "case NAME : NAME", as a child of `Labeled`. Witness: `case NAME : NAME : NAME ;`'
    )


def test_ambiguous_ignore_comment_on_marked_rule_covers_its_causes():
    text = MISTYPED_OPERATOR.replace("Or -> Sum", "# skeleta: ignore[ambiguous]\nOr -> Sum")
    assert list_messages(text) == []


def test_ambiguous_shows_example_of_author_beside_shortest_witness():
    text = "#> not owls and mice\nS -> 'not' S | S 'and' N | N\nN -> 'x' | 'owls' | 'mice'\n"
    assert format_diagnostics(text, CODE) == snapshot("""\
warning[ambiguous] line 2 «S 'and' N»
  Ambiguous (operator precedence): the relative precedence of `S -> 'not' S` and `S -> S 'and' N` is not specified. Example: `not owls and mice`
  related line 2 «'not' S»: It competes with `S -> 'not' S`
  note: The trees differ on `not owls and mice` as `S`, in rules on line 2.
  note: Shortest witness: `not x and owls`
  Tree 1: S -> 'not' S: (S not (S (S (N owls)) and (N mice)))
  Tree 2: S -> S 'and' N: (S (S not (S (N owls))) and (N mice))
  fix: Accept this cause with a comment: operator precedence in `not owls and mice`
""")
