"""Shared inputs and shorthands for the tests of parsing and generation."""

import math
from fractions import Fraction
from itertools import count, islice, product

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.parsing import parse
from skeleta.syntax import read

SHORT_SENTENCES = [words for length in range(4) for words in product("ab", repeat=length)]


class BnfPrinter:
    """A printer whose output differs from the default for every symbol and rule."""

    def format_symbol(self, symbol):
        return f'"{symbol.word}"' if isinstance(symbol, Terminal) else f"<{symbol}>"

    def format_rule(self, rule):
        return f"<{rule.lhs}> ::= {' '.join(map(self.format_symbol, rule.rhs))}"


def read_grammar(*lines):
    document = read("\n".join(lines))
    document.require_no_syntax_errors()
    return document.grammar


def build_grammar(productions):
    """Return a grammar of (lhs, rhs) pairs, each with weight 1/2. The first lhs is the start."""
    rules = tuple(Rule(lhs, tuple(rhs), Fraction(1, 2)) for lhs, rhs in productions)
    return Grammar(rules[0].lhs, rules)


def build_doubling_grammar(last_rhs):
    """Return a grammar whose only tree has 2^60 copies of `last_rhs`."""
    rules = (f"A{index} -> A{index + 1} A{index + 1}" for index in range(60))
    return read_grammar(*rules, f"A60 -> {last_rhs}")


def parse_text(grammar_text, sentence, start=None):
    return parse(read_grammar(grammar_text), sentence.split(), start)


def list_probabilities(forest, max_count=10):
    return [math.exp(log_probability) for _, log_probability in islice(forest.trees(), max_count)]


def make_polling_budget(poll_count):
    """Return a budget that expires at poll number `poll_count`, and the counter of its clock."""
    clock = count()
    return Budget(poll_count, clock=lambda: next(clock)), clock
