import ast
import re
from fractions import Fraction

import lark
import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot

from skeleta.editing import apply_fix, apply_grammar_edit
from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.refactor.precedence import build_precedence_edit, build_precedence_fixes
from skeleta.syntax import SourceInfo, read, read_source_file, write
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.syntax.support import read_toy

ASSOCIATIVITIES = st.sampled_from(["left", "right"])
NUMBERS = "N -> '1' | '2' | '3'\n"


def stratify(text, name="E", associativity="left"):
    document = read(text)
    return apply_grammar_edit(
        document, build_precedence_edit(document, name, associativity)
    ).document


def build_reference_parser(text):
    """Return NLTK's parser for the rewritten `text`, so that skeleta's parser is not involved."""
    return nltk.ChartParser(nltk.CFG.fromstring(stratify(text).text))


def format_grouping(tree):
    if isinstance(tree, str):
        return tree
    children = [format_grouping(child) for child in tree]
    return children[0] if len(children) == 1 else f"({' '.join(children)})"


def parse_grouping(parser, sentence):
    """Return the only parse of `sentence`, with each operation in parentheses."""
    (tree,) = parser.parse(sentence.split())
    return format_grouping(tree)


@pytest.mark.parametrize(
    ("rules", "grouping"),
    [
        ("E -> E Op E | N\nOp -> '+' | '*'", "(1 + (2 * 3))"),
        ("E -> E Op E | N\nOp -> Mul | Add\nMul -> '*' | '/'\nAdd -> '-'", "((1 / 2) - (3 * 1))"),
        ("E -> E Op E | N\nOp -> 'AND' | 'OR' | 'not' 'in'", "(1 OR ((2 not in 3) AND 1))"),
        ("E -> U E | E '==' E | N\nU -> '-' | 'not'", "(not ((- 1) == 2))"),
        ("E -> E MulOp E | E AddOp E | N\nMulOp -> '*'\nAddOp -> '+'", "(1 + (2 * 3))"),
        ("E -> E '*' E | E '===' E | E '+' E | N", "((1 + (2 * 3)) === 1)"),
        ("E -> E '*' E | E '<$>' E | E '+' E | N", "((1 + (2 * 3)) <$> 1)"),
        ("E -> E Op E | N\nOp -> '*' | 'near' | '+'", "(1 near (1 + (2 * 3)))"),
        ("E -> E '&&' E | E '?' E ':' E | E '<' E | N", "(((1 < 2) && 3) ? 1 : (2 ? 3 : 1))"),
        ("E -> E '^' E | '-' E | N", "(2 ^ (3 ^ 2))"),
        ("E -> E '^' E | '-' E | N", "(- (2 ^ 2))"),
        ("E -> E '^' E | '-' E | E '*' E | N", "((2 ^ (- (1 ^ 2))) * 3)"),
        ("E -> E '==' E | 'not' E | N", "(not (1 == 2))"),
        ("E -> E '==' E | 'not' E | E 'and' E | N", "((1 == (not (2 == 3))) and 1)"),
        ("E -> E '==' E | '!' E | N", "((! 1) == 2)"),
        ("E -> E '→' E | E '∧' E | '¬' E | N", "(((¬ 1) ∧ 2) → (3 → 1))"),
        ("E -> E '=' E | E '==' E | N", "(1 = (2 = (3 == 1)))"),
        ("E -> E '|' E | E E | E '*' | N", "(1 | (2 (3 *)))"),
        ("E -> 'let' N 'in' E | E '+' E | N", "(1 + (let 2 in (3 + 1)))"),
        ("E -> '-' E | E '!' | E '-' E | N", "(((- (1 !)) - 2) - 3)"),
    ],
)
def test_precedence_gives_conventional_grouping(rules, grouping):
    parser = build_reference_parser(f"{rules}\n{NUMBERS}")
    sentence = grouping.replace("(", "").replace(")", "")
    assert parse_grouping(parser, sentence) == grouping


PYTHON_INFIX = {
    ast.Pow: "**", ast.Mult: "*", ast.Mod: "%", ast.Add: "+", ast.Sub: "-", ast.LShift: "<<",
    ast.Lt: "<", ast.And: "and", ast.Or: "or",
}  # fmt: skip
PYTHON_PREFIX = {ast.USub: "-", ast.Invert: "~", ast.Not: "not"}


def format_python_grouping(node):
    """Format like `format_grouping`. Python's chains of one operator group to the left."""
    match node:
        case ast.Constant(value):
            return str(value)
        case ast.UnaryOp(operator, operand):
            return f"({PYTHON_PREFIX[type(operator)]} {format_python_grouping(operand)})"
        case ast.BinOp(first, operator, right):
            others = [right]
        case ast.BoolOp(operator, [first, *others]) | ast.Compare(first, [operator, *_], others):
            pass
    text = format_python_grouping(first)
    for operand in others:
        text = f"({text} {PYTHON_INFIX[type(operator)]} {format_python_grouping(operand)})"
    return text


@pytest.fixture(scope="module")
def python_expression_parser():
    infix, prefix = (
        " | ".join(map(repr, table.values())) for table in (PYTHON_INFIX, PYTHON_PREFIX)
    )
    return build_reference_parser(f"E -> E B E | U E | N\nB -> {infix}\nU -> {prefix}\n{NUMBERS}")


@given(data=st.data())
def test_precedence_agrees_with_python_parser(python_expression_parser, data):
    tokens = []
    for index in range(data.draw(st.integers(2, 5))):
        if index:
            tokens.append(data.draw(st.sampled_from(list(PYTHON_INFIX.values()))))
        if tokens[-1:] in ([], ["and"], ["or"]):  # Python allows `not` only here.
            tokens += ["not"] * data.draw(st.integers(0, 2))
        tokens += [*data.draw(st.lists(st.sampled_from("-~"), max_size=2)), "1"]
    sentence = " ".join(tokens)
    expected = format_python_grouping(ast.parse(sentence, mode="eval").body)
    assert parse_grouping(python_expression_parser, sentence) == expected


@given(
    generate_grammars(max_rules=6),
    st.lists(st.sampled_from(["", "a", "+", "*", "A", "B"]), min_size=1, max_size=3),
    ASSOCIATIVITIES,
)
def test_precedence_preserves_sentences(base, operators, associativity):
    def make_symbol(text):
        return text if text.isupper() else Terminal(text)

    family = [Rule("S", ("S", *map(make_symbol, operator), "S")) for operator in operators]
    grammar = Grammar("S", (*base.rules, *family, Rule("S", (Terminal("b"),))))
    edited = stratify(write(grammar), "S", associativity).grammar
    assert count_trees_by_sentence(edited, 4, max_count=1) == count_trees_by_sentence(
        grammar, 4, max_count=1
    )


@pytest.mark.parametrize("associativity", ["left", "right"])
@pytest.mark.parametrize(
    "text",
    [
        "E -> E '+' E | '-' E | E '!' | E '?' E ':' E | '(' E ')' | 'x'\n",
        "E -> E '∧' E | '¬' E | E '=' E | '-' E | E '^' E | 'x'\n",
        "E -> 'f' ':' E | E O E | '¬' E | 'x'\nO -> '$' | '*' | ';'\n",
    ],
)
def test_precedence_leaves_one_tree_for_each_sentence(text, associativity):
    counts = count_trees_by_sentence(stratify(text, associativity=associativity).grammar, 7)
    assert counts == dict.fromkeys(count_trees_by_sentence(read(text).grammar, 7), 1)


def test_precedence_writes_levels_in_order_and_preserves_comments():
    text = "# Sums.\nE -> E '*' E | E '+' E | E '-' E | N  # All of it.\nN -> '1'\n"
    assert stratify(text).text == snapshot("""\
# Sums.
E -> E '+' E_product | E '-' E_product | E_product  # All of it.
E_product -> E_product '*' E_atom | E_atom
E_atom -> N
N -> '1'
""")


def test_precedence_leaves_commented_rules_in_place():
    text = "E -> E '*' E  # times\nE -> 'x'  # name\nE -> E '+' E  # plus\n"
    assert stratify(text).text == snapshot("""\
%start E
E_product -> E_product '*' E_atom | E_atom  # times
E_atom -> 'x'  # name
E -> E '+' E_product | E_product  # plus
""")


def test_precedence_deletes_only_unused_expanded_preterminals():
    text = "E -> E Op E | 'x'\nOp -> Add | Pow\nAdd -> '+' | '-'\nPow -> '*' | '^'\nF -> Pow\n"
    assert stratify(text).text == snapshot("""\
E -> E Add E_product | E_product
E_product -> E_product '*' E_power | E_power
E_power -> E_atom '^' E_power | E_atom
E_atom -> 'x'
Add -> '+' | '-'
Pow -> '*' | '^'
F -> Pow
""")


def test_precedence_updates_directives():
    text = (
        "#> 2 : x + x + x\n"
        "# skeleta: accept[E -> E '+' E]\n"
        "# skeleta: accept[E -> 'if' 'c' E | 'if' 'c' E 'else' E]\n"
        "# skeleta: ignore[undefined-symbol]\n"
        "E -> E '+' E | 'if' 'c' E | 'if' 'c' E 'else' E | Todo | 'x'\n"
    )
    assert stratify(text).text == snapshot("""\
#> 1 : x + x + x
# skeleta: accept[E_prefix -> 'if' 'c' E | 'if' 'c' E 'else' E]
# skeleta: ignore[undefined-symbol]
E -> E_sum_closed '+' E_prefix | E_prefix
# skeleta: ignore[undefined-symbol]
E_sum_closed -> E_sum_closed '+' E_atom | E_atom
# skeleta: ignore[undefined-symbol]
E_prefix -> 'if' 'c' E | 'if' 'c' E 'else' E | E_atom
# skeleta: ignore[undefined-symbol]
E_atom -> Todo | 'x'
""")


def test_precedence_uses_written_order_and_chosen_associativity_for_unknown_operators():
    edited = stratify("E -> E 'of' E | E '+' E | E 'at' E | 'x'\n", associativity="right")
    assert edited.text == snapshot("""\
E -> E_level2 'of' E | E_level2
E_level2 -> E_sum 'at' E_level2 | E_sum
E_sum -> E_sum '+' E_atom | E_atom
E_atom -> 'x'
""")


@pytest.mark.parametrize(
    "text",
    [
        "E -> E '+' E [0.125] | E '*' E [0.375] | 'x' [0.375] | 'y' [0.125]\n",
        "E -> E O E [0.5] | 'x' [0.375] | 'y' [0.125]\nO -> '+' [0.25] | '*' [0.75]\n",
    ],
)
def test_precedence_normalizes_each_level_of_pcfg(text):
    weights = [rule.weight for rule in stratify(text).grammar.rules]
    assert weights == [Fraction(eighths, 8) for eighths in (1, 7, 3, 5, 6, 2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("E -> E '+' 'x' | 'x'", "`E` needs an infix rule"),
        ("E -> E E", "`E` needs an infix rule"),
        ("E -> E E [0.5] | 'x'", "some rules have no probability"),
        ("E -> E E [1.0] | 'x' [0.0]", "only the operator rules of `E`"),
    ],
)
def test_precedence_rejects_other_rules(text, message):
    with pytest.raises(SkeletaError, match=message):
        stratify(text)


def test_precedence_fix_titles_state_the_order():
    texts = [
        "E -> E '^' E | '-' E | 'not' E | E Op E | 'x'\nOp -> '+' | '-' | '=='",
        "E -> E '*' E [0.2] | E E [0.2] | E '!' [0.1] | 'x' [0.5]",
        "E -> E '+' 'x' | 'x'",
    ]
    titles = [[fix.title for fix in build_precedence_fixes(read(text), "E")] for text in texts]
    assert titles == snapshot(
        [
            [
                "Rewrite `E` into precedence levels, from loosest to tightest: prefix `'not'`, left-associative `'=='`, left-associative `'+' '-'`, prefix `'-'`, right-associative `'^'` (trees change; sentences do not)"
            ],
            [
                "Rewrite `E` into precedence levels, from loosest to tightest: left-associative `'*'`, left-associative `E E`, postfix `'!'` (trees and probabilities change; sentences do not)",
                "Rewrite `E` into precedence levels, from loosest to tightest: left-associative `'*'`, right-associative `E E`, postfix `'!'` (trees and probabilities change; sentences do not)",
            ],
            [],
        ]
    )


def test_precedence_fix_uses_notation_of_document():
    document = read_toy('E <- E "*" E / E "+" E / "x" .')
    (fix,) = build_precedence_fixes(document, "E")
    assert (fix.title, apply_fix(document, fix).document.text) == snapshot(
        (
            'Rewrite `E` into precedence levels, from loosest to tightest: left-associative `"+"`, left-associative `"*"` (trees change; sentences do not)',
            """\
E <- E "+" E_product / E_product .
E_product <- E_product "*" E_atom / E_atom .
E_atom <- "x" .\
""",
        )
    )


def read_lark(text):
    return read_source_file(text, SourceInfo(notation="lark")).get_document()


def format_lark_grouping(tree):
    if isinstance(tree, str):
        return str(tree)
    children = [format_lark_grouping(child) for child in tree.children]
    return children[0] if len(children) == 1 else f"({' '.join(children)})"


@pytest.mark.parametrize(
    ("rules", "grouping"),
    [
        ('e: e STAR e | e PLUS e | N\nSTAR: "*"\nPLUS: "+"', "(1 + (2 * 3))"),
        ('e: e A e | e B e | e C e | N\nA: "**"\nB: "/"\nC: "-"', "(1 - ((2 ** (3 ** 1)) / 2))"),
        ('e: e M e | e A e | N\nM: "*" | "/"\nA: /[+-]/', "((1 / 2) - (3 * 1))"),
        ('e: e S e | e REL e | N\nS: "+"\nREL: "<" | "=="', "((1 + 2) == (3 + 1))"),
        ('e: e K1 e | e K2 e | N\nK1: "and"i\nK2: "or"i', "(1 OR (2 and 3))"),
        ('e: e "*" e | e NAME e | N\nNAME: /[a-z]+/', "((1 * 2) near (3 * 1))"),
    ],
)
def test_precedence_reads_operator_from_lark_terminal_pattern(rules, grouping):
    document = read_lark(f'start: e\n{rules}\nN: /[0-9]/\n%ignore " "\n')
    text = apply_fix(document, build_precedence_fixes(document, "e")[0]).document.text
    parser = lark.Lark(text, parser="lalr", keep_all_tokens=True)
    assert format_lark_grouping(parser.parse(re.sub("[()]", "", grouping))) == grouping


@pytest.mark.parametrize(
    ("rules", "grouping"),
    [
        ("E -> E 'MUL' E | E 'PLUS' E | N", "(1 PLUS (2 MUL 3))"),
        ("E -> E 'MULOP' E | E 'ADDOP' E | E 'REL_OP' E | N", "(1 REL_OP (2 ADDOP (3 MULOP 1)))"),
        ("E -> E 'T_POW' E | 'T_MINUS' E | N", "(T_MINUS (1 T_POW (2 T_POW 3)))"),
    ],
)
def test_precedence_reads_operator_from_token_name(rules, grouping):
    parser = build_reference_parser(f"{rules}\n{NUMBERS}")
    assert parse_grouping(parser, re.sub("[()]", "", grouping)) == grouping


def test_precedence_rejects_terminal_that_mixes_levels():
    document = read_lark('start: e\ne: e OP e | "1"\nOP: "*" | "+"\n')
    assert build_precedence_fixes(document, "e") == []
    with pytest.raises(SkeletaError, match=r"^`OP` matches operators of different precedence"):
        build_precedence_edit(document, "e", "left")


@pytest.mark.parametrize(
    "rules",
    ['e: e "+" e -> add | e "*" e | "1"', 'e: e op e | "1"\nop: "+" -> add | "*" -> mul'],
)
def test_precedence_is_not_offered_for_rule_with_alias(rules):
    assert build_precedence_fixes(read_lark(f"start: e\n{rules}\n"), "e") == []
