"""Test grammars for the ambiguity search, and brute-force checks of its results."""

from itertools import count

from hypothesis import strategies as st

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rule, Terminal, Tree
from skeleta.syntax import read
from tests.oracles import count_trees_by_sentence, generate_grammars

MAX_BRUTE_FORCE_LENGTH = 6

DANGLING_ELSE = "S -> 'if' S | 'if' S 'else' S | 'go'"

UNDECIDED_GRAMMAR = """
S -> A | B
A -> 'a' A 'b' | 'b' A 'a' | 'c' A 'c' | 'a' 'b'
B -> 'a' B 'a' | 'b' B 'b' | 'c' B 'c' | 'a' B 'b' | 'b' B 'a' | 'a' 'a'
"""
"""Unambiguous, because `A` and `B` differ in their two middle tokens. No method proves that."""


def parse_grammar(text):
    """Return the grammar of `text`, in which `;` separates lines."""
    document = read(text.replace(";", "\n"))
    document.require_no_syntax_errors()
    return document.grammar


def build_counting_budget(max_check_count):
    """Return a budget that expires after `max_check_count` checks, independently of the clock."""
    counter = count()
    return Budget(is_cancelled=lambda: next(counter) >= max_check_count)


@st.composite
def generate_nearly_deterministic_grammars(draw):
    """Generate grammars with few empty rules, some brackets, and rarely an undefined symbol.

    Their witnesses are longer than those of `generate_grammars`, which exposes unsound proofs.
    """
    random = draw(st.randoms(use_true_random=True))
    names = "SABC"[: random.randint(2, 4)]
    symbols = [*names, *map(Terminal, "aabb")]
    rules = []
    for lhs in [*names, *random.choices(names, k=random.randint(2, 5))]:
        rhs = random.choices(symbols, k=random.choice([0, 1, 1, 1, 2, 2, 2, 3, 3]))
        if random.random() < 0.2:
            start, end = sorted(random.choices(range(len(rhs) + 1), k=2))
            rhs[start:end] = [Terminal("("), *rhs[start:end], Terminal(")")]
        if random.random() < 0.03:
            rhs.append("Undefined")
        rules.append(Rule(lhs, tuple(rhs)))
    return Grammar("S", tuple(rules))


def generate_mixed_grammars():
    """Generate one arbitrary grammar for every two nearly deterministic ones."""
    return st.one_of(
        generate_grammars(),
        generate_nearly_deterministic_grammars(),
        generate_nearly_deterministic_grammars(),
    )


def find_shortest_witness_length(grammar):
    """Return the length of a shortest witness, or None if it exceeds `MAX_BRUTE_FORCE_LENGTH`."""
    for max_length in 2, MAX_BRUTE_FORCE_LENGTH:
        tree_counts = count_trees_by_sentence(grammar, max_length)
        lengths = [len(sentence) for sentence, tree_count in tree_counts.items() if tree_count > 1]
        if lengths:
            return min(lengths)
    return None


def assert_valid_witness(grammar, result):
    """Assert that the trees of `result`, and of each cause, are two derivations of one string."""
    if result.witness is None:
        return
    roots = [(tree.label, tuple(tree.words())) for tree in result.trees]
    assert roots == 2 * [(grammar.start, result.witness)]
    for first, second in [result.trees, *(cause.trees for cause in result.causes)]:
        assert first != second
        assert (first.label, first.words()) == (second.label, second.words())
        for node in [*first.iter_preorder(), *second.iter_preorder()]:
            if isinstance(node, Tree):
                rule = grammar.rules[node.rule_index]
                rhs = tuple(
                    child.label if isinstance(child, Tree) else Terminal(child)
                    for child in node.children
                )
                assert (rule.lhs, rule.rhs) == (node.label, rhs)
