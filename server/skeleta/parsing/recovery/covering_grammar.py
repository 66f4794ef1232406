"""Minimum-distance error correction with a covering grammar (Aho and Peterson 1972).

The covering grammar replaces each terminal by a *slot* nonterminal. A slot derives its terminal at
no cost, or by an error production any other input word (substitution), nothing (insertion), or an
extra input word before itself (deletion). Each error production halves the weight of the tree, so
the Viterbi tree has the fewest edits.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from skeleta.budget import Budget
from skeleta.generation.enumeration import WordSequence
from skeleta.grammar import Grammar, Rule, Symbol, Terminal, Tree
from skeleta.grammar.lexeme import get_terminal_words
from skeleta.parsing.forest.forest import parse

_MAX_PARSE_STEPS = 30_000_000

# No name in a grammar file contains a line break, so these cannot collide with one.
_ROOT = "\nroot"
_ANY_INPUT_WORD = "\nany"
_UNKNOWN_WORD = "\nunknown"
_ABSENT_WORD_SLOT = "\nabsent"
"""The slot that all terminals share that do not occur in the input."""

_MATCH_WEIGHT = Fraction(1)
_EDIT_WEIGHT = Fraction(1, 2)
_INSERTION_WEIGHT = _EDIT_WEIGHT + Fraction(1, 10**6)
"""Among sentences at the same distance, this prefers the one that retains most input words."""

_RULES_PER_SLOT = 5


def find_minimum_distance_sentence(
    grammar: Grammar, words: Sequence[str], start_symbol: str, budget: Budget
) -> WordSequence | None:
    """Return a sentence at the least Levenshtein distance from `words`.

    `start_symbol` must be productive. The result is None if the chart would be too large.
    """
    input_words = dict.fromkeys(word for token in words for word in get_terminal_words(token))
    # A lexeme that matches no terminal can still be deleted or replaced.
    words = [token if get_terminal_words(token) else _UNKNOWN_WORD for token in words]
    input_words |= dict.fromkeys(token for token in words if token is _UNKNOWN_WORD)
    slots = {Terminal(word): f"\n{index}" for index, word in enumerate(input_words)}

    def replace_terminal(symbol: Symbol) -> str:
        return slots.get(symbol, _ABSENT_WORD_SLOT) if isinstance(symbol, Terminal) else symbol

    source_rules: dict[Rule, Rule] = {}
    for rule in grammar.rules:
        budget.raise_if_expired()
        covering_rule = Rule(rule.lhs, tuple(map(replace_terminal, rule.rhs)), _MATCH_WEIGHT)
        source_rules.setdefault(covering_rule, rule)
    grammar_size = sum(len(rule.rhs) for rule in source_rules) + _RULES_PER_SLOT * len(slots)
    if grammar_size * len(words) ** 3 // 6 > _MAX_PARSE_STEPS:
        return None
    covering_grammar = Grammar(_ROOT, (*source_rules, *_build_slot_rules(start_symbol, slots)))
    best_parse = next(parse(covering_grammar, words, budget=budget).trees())
    return _extract_corrected_words(best_parse.tree, list(source_rules.values()))


def _build_slot_rules(start_symbol: str, slots: Mapping[Terminal, str]) -> list[Rule]:
    """Return the rules of the root, which deletes trailing words, and those of the slots."""
    rules = [
        Rule(_ROOT, (start_symbol,), _MATCH_WEIGHT),
        Rule(_ROOT, (_ROOT, _ANY_INPUT_WORD), _EDIT_WEIGHT),
    ]
    for terminal, slot in slots.items():
        rules.append(Rule(slot, (terminal,), _MATCH_WEIGHT))
        rules.append(Rule(_ANY_INPUT_WORD, (terminal,), _MATCH_WEIGHT))
    for slot in (*slots.values(), _ABSENT_WORD_SLOT):
        rules.append(Rule(slot, (_ANY_INPUT_WORD,), _EDIT_WEIGHT))
        rules.append(Rule(slot, (_ANY_INPUT_WORD, slot), _EDIT_WEIGHT))
        rules.append(Rule(slot, (), _INSERTION_WEIGHT))
    return rules


def _extract_corrected_words(tree: Tree, source_rules: Sequence[Rule]) -> WordSequence:
    """Return the yield of a tree of the covering grammar, with each slot as its terminal."""
    words = []
    stack: list[Tree | str] = [tree]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            words.append(node)
        elif node.label == _ROOT:
            stack.append(node.children[0])
        else:
            rhs = source_rules[node.rule_index].rhs
            for symbol, child in zip(reversed(rhs), reversed(node.children), strict=True):
                stack.append(
                    _get_slot_word(symbol, child) if isinstance(symbol, Terminal) else child
                )
    return tuple(words)


def _get_slot_word(terminal: Terminal, slot: Tree | str) -> str:
    """Return the input token that `slot` retains as `terminal`, or else the terminal's word."""
    tokens = slot.words() if isinstance(slot, Tree) else []
    return (
        tokens[-1] if tokens and terminal.word in get_terminal_words(tokens[-1]) else terminal.word
    )
