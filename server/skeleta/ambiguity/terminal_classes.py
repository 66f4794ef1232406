"""Equivalence classes of terminals, which let a search use one representative for each class."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from skeleta.grammar import Grammar, Symbol, Terminal, Tree


class TerminalClasses:
    """The classes of interchangeable terminals in the rules `rule_indices` of `grammar`.

    Two terminals are interchangeable if they occur only in lexical rules (one terminal as the
    right-hand side) and have the same preterminals. The first of a class is its representative.
    """

    def __init__(self, grammar: Grammar, rule_indices: Sequence[int]) -> None:
        symbols_in_long_rules: set[Symbol] = set()
        for rule_index in rule_indices:
            if len(rhs := grammar.rules[rule_index].rhs) > 1:
                symbols_in_long_rules.update(rhs)

        self._lexical_rules: defaultdict[str, dict[str, int]] = defaultdict(dict)
        """The index of each lexical rule, by terminal and then by preterminal."""
        for rule_index in rule_indices:
            lhs, rhs, _ = grammar.rules[rule_index]
            if len(rhs) != 1 or rhs[0] in symbols_in_long_rules:
                continue
            if isinstance(rhs[0], Terminal):
                self._lexical_rules[rhs[0].word][lhs] = rule_index

        classes: defaultdict[frozenset[str], list[str]] = defaultdict(list)
        for word, preterminals in self._lexical_rules.items():
            classes[frozenset(preterminals)].append(word)
        self._classes_by_representative = {members[0]: members for members in classes.values()}

    def find_omissible_rules(self) -> set[int]:
        """Return the indices of the lexical rules of all terminals that are not representatives."""
        rule_indices: set[int] = set()
        for word, rules_by_preterminal in self._lexical_rules.items():
            if word not in self._classes_by_representative:
                rule_indices.update(rules_by_preterminal.values())
        return rule_indices

    def diversify_tokens(self, tree: Tree) -> Tree:
        """Return `tree` with each repeated token replaced by the next member of its class.

        This makes a witness easier to read: `1 + 2 + 3` instead of `1 + 1 + 1`.
        """
        occurrence_counts: Counter[str] = Counter()
        tokens = []
        for token in tree.words():
            members = self._classes_by_representative.get(token, [token])
            tokens.append(members[occurrence_counts[token] % len(members)])
            occurrence_counts[token] += 1

        def rebuild_node(node: Tree, children: list[Tree | str]) -> Tree | str:
            match children:
                case [str(token)] if token in self._lexical_rules:
                    return Tree(node.label, children, self._lexical_rules[token][node.label])
            return Tree(node.label, children, node.rule_index)

        # `Tree.fold` visits the leaves from right to left.
        diversified = tree.fold(lambda _: tokens.pop(), rebuild_node)
        assert isinstance(diversified, Tree)
        return diversified
