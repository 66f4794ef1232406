"""Create the `Tree` objects of flat constituents on demand, without a reference to their chart."""

from bisect import bisect_right

from skeleta.grammar import Terminal, Tree
from skeleta.grammar.lexeme import Lexeme
from skeleta.grammar.tree import NO_RULE_INDEX
from skeleta.parsing.engine.evaluation.viterbi_trees import Constituents
from skeleta.parsing.engine.numeric.arrays import CsrMultimap
from skeleta.parsing.parse_input import ParseInput
from skeleta.parsing.tagged_input import get_tagged_nonterminal, get_word

_MAX_EAGER_SIZE = 64
"""A subtree with at most this many nodes is created at once. It bounds the depth of recursion."""


class _SourceRules(dict[int, tuple[str, int]]):
    """Maps a rule of the parser's grammar to the `label` and the `rule_index` of a tree."""

    def __init__(self, parse_input: ParseInput) -> None:
        self._rules = parse_input.grammar.rules
        self._first_tag_rule = len(parse_input.source_grammar.rules)

    def __missing__(self, rule_index: int) -> tuple[str, int]:
        source_index = rule_index if rule_index < self._first_tag_rule else NO_RULE_INDEX
        entry = self[rule_index] = self._rules[rule_index].lhs, source_index
        return entry


class TreeFactory(dict[int, Tree | str]):
    """Maps each value of `Constituents.children` to its tree or word.

    A lazy tree refers to this factory. It is not stored here, because that would be a cycle.

    Args:
        candidates: The terminals of each token type of `parse_input`.
    """

    def __init__(
        self, parse_input: ParseInput, candidates: CsrMultimap, constituents: Constituents
    ) -> None:
        self._input = parse_input
        self._candidates = candidates
        self._constituents = constituents
        self.source_rules = _SourceRules(parse_input)

    def __missing__(self, child: int) -> Tree | str:
        value: Tree | str
        if child < 0:
            value = self._find_word(~child)
        else:
            label, rule_index = self.source_rules[self._constituents.rule_index[child]]
            if self._constituents.size[child] > _MAX_EAGER_SIZE:
                return _LazyTree(label, rule_index, self, child)
            value = Tree(label, self.build_children(child), rule_index)
        self[child] = value
        return value

    def build_children(self, constituent: int) -> list[Tree | str]:
        """Return the subtrees and words of `constituent`, from left to right."""
        end_child = self._constituents.end_child
        children = self._constituents.children[end_child[constituent - 1] : end_child[constituent]]
        return [self[child] for child in children[::-1]]

    def _find_word(self, candidate: int) -> str:
        """Return the word of the terminal, or that of a tagged token or a lexeme."""
        terminal = self._input.binarized.symbols[self._candidates.values[candidate]]
        assert isinstance(terminal, Terminal)
        token = self._input.get_token(bisect_right(self._candidates.offsets, candidate) - 1)
        if self._input.is_tagged and get_tagged_nonterminal(terminal.word) is not None:
            return get_word(token)
        return token if isinstance(token, Lexeme) else terminal.word


class _LazyTree(Tree):
    """A tree whose `children` are created when they are first read."""

    __slots__ = ("_constituent", "_factory")

    def __init__(self, label: str, rule_index: int, factory: TreeFactory, constituent: int) -> None:
        self.label = label
        self.rule_index = rule_index
        self._factory = factory
        self._constituent = constituent

    def __getattr__(self, name: str) -> object:
        if name != "children":
            return object.__getattribute__(self, name)
        self.children = tuple(self._factory.build_children(self._constituent))
        return self.children
