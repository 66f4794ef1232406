"""Hypothesis strategies for grammar text, and NLTK's reader as an oracle."""

from fractions import Fraction
from typing import NamedTuple

import nltk.grammar
from hypothesis import assume
from hypothesis import strategies as st

from skeleta.grammar import Grammar, Terminal
from tests.oracles import generate_grammars

FRAGMENTS = [
    *["S", "A", "B", "NP", "E'", "<a b>", "<S>", "-LRB-", "PRP$", "é", "e\u0301", "ε", "λ", "aSb"],
    *["a", "b", "'a'", '"b"', "'a b'", "''", "'", '"', "‘c’", "“", "don't", "😀", "'😀'", "'#'"],
    *["->", "-->", "→", "::=", "=>", "|", "|", ";", ":", "=", ",", "*", "+", "(", ")", "[", "]"],
    *["[0.5]", "[1]", "(0.5)", "( 1 )", "[1/3]", "; 0.5", "0.5", "0", "1", "1.0", "[1e-05]", "\\"],
    *["#", "# c", "//", "--", "#>", "#A>", "2 :", "%start", "%%", '"""', "# skeleta: ignore[x]"],
    *["\nS -> ", "\nA -> ", "\nB -> A 'b'", "\n  | ", " \\\n", "\n1 S ", "\n0.5 A -> "],
    *["\n<S> ::= ", "\n", "\n", "\r\n", "\r", "\t", "\f", "\u00a0", "\u200b", "\ufeff"],
    *["\n1 S -> ", "\n2. A -> ", "\n'S -> ", "S\n", "'S", "lambda", "<epsilon>", "a:0.5", "b:1"],
    *["\u2028", "\0"],
    "\nGrammar with 2 productions (start state = A)\n",
]  # fmt: skip

_SEPARATED_FRAGMENTS = st.tuples(st.sampled_from(FRAGMENTS), st.sampled_from([" ", " ", ""]))
FRAGMENT_TEXTS = st.lists(_SEPARATED_FRAGMENTS.map("".join), max_size=25).map("".join)
"""Random sequences of `FRAGMENTS`, which are often almost valid grammars."""

_LEADING_WEIGHT_STYLES = ("before the rule", "columns")
_WEIGHT_STYLES = ("[{}]", "[ {} ]", "({})", "; {}", "{}", *_LEADING_WEIGHT_STYLES)
_SEPARATORS = (" | ", "|", " \\\n  | ", "\n  | ", "{}\n  | ", "\n{}\n| ")


class SpelledGrammar(NamedTuple):
    grammar: Grammar
    text: str
    comments: list[str]


@st.composite
def generate_spelled_grammars(draw, weighted=None):
    """Draw a grammar, and its text in a random dialect with random comments."""
    if weighted is None:
        weighted = draw(st.booleans())
    grammar = draw(
        generate_grammars(
            nonterminals=("S", "NP", "VP", "X1"), terminals=("ab", "c"), weighted=weighted
        )
    )
    weight_style = draw(st.sampled_from(_WEIGHT_STYLES)) if weighted else ""
    # Unbracketed numbers are weights only beside other terminals, and if some are fractional.
    if weight_style == "{}" and not (
        grammar.terminals and any(rule.weight < 1 for rule in grammar.rules)
    ):
        weight_style = "[{}]"
    has_leading_weights = weight_style in _LEADING_WEIGHT_STYLES
    arrow = draw(st.sampled_from([" -> ", "->", " --> ", " → ", " ::= ", "\t->\u00a0"]))
    terminal_format = draw(st.sampled_from(["'{}'", '"{}"', "{}", "“{}”"]))
    name_format = draw(st.sampled_from(["{}", "{}", "<{}>"]))
    epsilon = draw(st.sampled_from(["", "ε", "λ", "epsilon"]))
    if weight_style == "columns":
        arrow, terminator = "\t", ""
    else:
        terminator = draw(st.sampled_from(["", "", ";", " ;"]))
    comments = []

    def draw_comment(marker):
        if draw(st.integers(0, 3)):
            return ""
        comments.append(f"note{len(comments)}.")
        return f"{marker} {comments[-1]}"

    def format_symbol(symbol):
        if isinstance(symbol, Terminal):
            return terminal_format.format(symbol.word)
        return name_format.format(symbol)

    def format_alternative(rule):
        parts = list(map(format_symbol, rule.rhs)) or [epsilon]
        if weighted and not has_leading_weights:
            parts.append(weight_style.format(_format_weight(rule.weight)))
        return " ".join(filter(None, parts))

    text, previous_lhs = draw_comment("#"), None
    for rule in grammar.rules:
        if rule.lhs == previous_lhs and not has_leading_weights and draw(st.integers(0, 3)):
            separator = draw(st.sampled_from(_SEPARATORS))
            text += separator.format(draw_comment("  #") if "{}" in separator else "")
        else:
            if previous_lhs:
                text += terminator + draw_comment(" //")
            text += "\n"
            if has_leading_weights:
                text += f"{_format_weight(rule.weight)} "
            text += name_format.format(rule.lhs) + arrow
        text += format_alternative(rule)
        previous_lhs = rule.lhs
    # Without quoted terminals `||` could be a terminal, and is a syntax error.
    assume("||" not in text or (terminal_format != "{}" and grammar.terminals))
    text += terminator + draw(st.sampled_from(["", "\n"]))
    line_end = draw(st.sampled_from(["\n", "\r\n"]))
    return SpelledGrammar(grammar, text.replace("\n", line_end), comments)


def _format_weight(weight):
    return "1.0" if weight == 1 else str(weight)


def read_with_nltk(text):
    """Return the start symbol and the rules that NLTK reads from `text`, with rounded weights."""
    start, productions = nltk.grammar.read_grammar(
        text, nltk.grammar.standard_nonterm_parser, probabilistic=True
    )
    rules = []
    for production in productions:
        rhs = [Terminal(item) if isinstance(item, str) else str(item) for item in production.rhs()]
        rules.append((str(production.lhs()), tuple(rhs), round(production.prob(), 12)))
    return str(start), rules


def round_weights(grammar):
    """Return `grammar` in the form of `read_with_nltk`, in which a missing weight is 0."""
    rules = [
        (lhs, rhs, round(float(weight or Fraction(0)), 12)) for lhs, rhs, weight in grammar.rules
    ]
    return grammar.start, rules
