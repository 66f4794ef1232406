from fractions import Fraction

import nltk
from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot

from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.syntax import (
    collect_export_warnings,
    compute_export_names,
    export_document,
    read,
    write,
)
from tests.oracles import generate_grammars
from tests.syntax.spellings import generate_spelled_grammars, read_with_nltk, round_weights
from tests.syntax.support import read_toy


def test_write_reports_renaming_rounding_and_sums():
    rules = (
        Rule("PRP$", ("PRP_S", "-LRB-", "E'"), Fraction(1, 3)),
        Rule("PRP$", (Terminal("it's"),), Fraction(2, 3)),
        Rule("PRP_S", (), Fraction(1, 10**5)),
    )
    grammar = Grammar("PRP$", rules)
    assert write(grammar) == (
        "%start PRP_S_1\n"
        'PRP_S_1 -> PRP_S LRB E_prime [0.33333333333333333] | "it\'s" [0.66666666666666667]\n'
        "PRP_S -> [0.00001]\n"
    )
    assert compute_export_names(grammar) == {"PRP$": "PRP_S_1", "-LRB-": "LRB", "E'": "E_prime"}
    assert collect_export_warnings(grammar) == snapshot(
        [
            "wrote `PRP$` as `PRP_S_1`, `-LRB-` as `LRB` and `E'` as `E_prime`, so that NLTK reads the names",
            "rounded 2 weights to 17 significant digits",
            "NLTK will refuse the weights of `PRP_S` until they sum to 1",
        ]
    )


@given(
    generate_grammars(weighted=True),
    st.lists(st.text(min_size=1), min_size=4, max_size=4, unique=True),
)
def test_write_gives_text_that_nltk_loads_for_any_names(grammar, names):
    renames = dict(zip("SABC", names, strict=True))
    rules = [
        Rule(renames[lhs], tuple(renames.get(symbol, symbol) for symbol in rhs), weight)
        for lhs, rhs, weight in grammar.rules
    ]
    text = write(Grammar(renames["S"], tuple(rules)))
    productions = nltk.PCFG.fromstring(text).productions()
    assert len({production.lhs() for production in productions}) == len(grammar.nonterminals)
    assert round_weights(read(text).grammar) == read_with_nltk(text)


def test_export_keeps_comments_beside_their_rules():
    text = (
        "// top\n#<a b>> x\n<s> ::= <a b> (1/2)\n  | x (0.25)\n  | ε (.25) //> last\n<a b> → x [1]"
    )
    assert export_document(read(text)) == (
        "# top\n#a_b> x\ns -> a_b [0.5] \\\n   | 'x' [0.25]\n"
        "# > last\ns -> [0.25]\na_b -> 'x' [1]\n"
    )


def test_export_leaves_compatible_text_unchanged():
    text = "  S ->   'a'[0.50]|\\\n \"b\" [.5]\n#  c\n"
    assert export_document(read(text)) == text


def test_export_from_another_notation_writes_the_rules():
    document = read_toy('S <- "a" {0.5} / {0.2} .')
    assert export_document(document, {1: Fraction(1, 2)}) == "%start S\nS -> 'a' [0.5] | [0.5]\n"


@given(generate_spelled_grammars())
def test_export_gives_text_that_nltk_loads_with_all_comments(drawn):
    grammar, text, comments = drawn
    exported_text = export_document(read(text))
    (nltk.PCFG if grammar.is_weighted else nltk.CFG).fromstring(exported_text)
    assert read_with_nltk(exported_text) == round_weights(grammar)
    assert [comment for comment in comments if comment not in exported_text] == []
