"""A compact grammar syntax for tests, and families of grammars that are each hard in one way."""

from skeleta.grammar import Grammar, Rule, Terminal


def build_grammar(*lines):
    """Parse lines such as `S -> A b |`. Only symbols that start in upper case are nonterminals."""
    rules = []
    for line in lines:
        lhs, alternatives = line.split(" ->")
        for alternative in alternatives.split("|"):
            rhs = [text if text[0].isupper() else Terminal(text) for text in alternative.split()]
            rules.append(Rule(lhs, tuple(rhs)))
    return Grammar(rules[0].lhs, tuple(rules))


def build_doubling_grammar(depth, word):
    """Return a grammar with one skeleton, which has 2^`depth` leaves."""
    lines = [f"N{level} -> N{level + 1} N{level + 1}" for level in range(depth)]
    return build_grammar(*lines, f"N{depth} -> {word}")


def build_chain_grammar(depth):
    """Return a grammar with one right-branching skeleton of `depth` + 1 inner nodes."""
    lines = [f"N{level} -> a N{level + 1}" for level in range(depth)]
    return build_grammar(*lines, f"N{depth} -> b")


def build_exponential_state_grammar(depth):
    """Return a grammar whose leaf at `depth` is `a`. Bottom-up, that takes 2^`depth` states."""
    lines = [f"N{level} -> a N{level - 1} | b N{level - 1}" for level in range(depth - 1, 0, -1)]
    return build_grammar(*lines, "N0 -> a Any", "Any -> a Any | b Any |")
