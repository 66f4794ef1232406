"""Parse trees. A tree can be 100,000 nodes deep, so no function here is recursive."""

from collections.abc import Callable, Iterator, Sequence

from skeleta.rich_output import render_rich_output

SIGMA = "σ"
"""The label of every inner node of a skeleton."""

NO_RULE_INDEX = -1
"""The `rule_index` of a node that corresponds to no rule."""

type _PreorderEncoding = list[str | tuple[str, int, int]]
"""A tree in preorder: a token for a leaf, and (label, rank, rule index) for an inner node."""


class Tree:
    """An inner node of a parse tree. Equality and hashing are structural.

    Attributes:
        label: The nonterminal, or `σ` in a skeleton.
        children: The subtrees and tokens, from left to right.
        rule_index: The index of the rule applied at this node, or -1. Equality ignores it.

    Example:
        >>> tree = Tree("NP", ["the", Tree("N", ["dog"])])
        >>> print(tree, tree.skeleton(), tree.words())
        (NP the (N dog)) (σ the (σ dog)) ['the', 'dog']
    """

    __slots__ = ("children", "label", "rule_index")

    def __init__(
        self, label: str, children: Sequence[Tree | str] = (), rule_index: int = NO_RULE_INDEX
    ) -> None:
        self.label = label
        self.children = tuple(children)
        self.rule_index = rule_index

    @property
    def is_preterminal(self) -> bool:
        """Whether the only child is a token."""
        return len(self.children) == 1 and isinstance(self.children[0], str)

    def iter_preorder(self) -> Iterator[Tree | str]:
        """Yield every inner node and token, parents first and from left to right."""
        stack: list[Tree | str] = [self]
        while stack:
            node = stack.pop()
            yield node
            if isinstance(node, Tree):
                stack.extend(reversed(node.children))

    def fold[T](
        self, evaluate_token: Callable[[str], T], evaluate_node: Callable[[Tree, list[T]], T]
    ) -> T:
        """Compute a value bottom-up. Nodes are visited in reverse preorder.

        Args:
            evaluate_token: Returns the value of a leaf.
            evaluate_node: Returns the value of an inner node, given the values of its children.

        Returns:
            The value of the root.
        """
        values: list[T] = []
        for node in reversed(list(self.iter_preorder())):
            if isinstance(node, Tree):
                child_values = [values.pop() for _ in node.children]
                values.append(evaluate_node(node, child_values))
            else:
                values.append(evaluate_token(node))
        return values[0]

    def rebuild(self, build_node: Callable[[Tree, list[Tree | str]], Tree]) -> Tree:
        """Return the tree in which `build_node(node, new_children)` replaces each inner node."""
        result: Tree | str = self.fold(lambda token: token, build_node)
        assert isinstance(result, Tree)
        return result

    def words(self) -> list[str]:
        """Return the yield of the tree: its tokens, from left to right."""
        return [node for node in self.iter_preorder() if isinstance(node, str)]

    def skeleton(self) -> Tree:
        """Return the tree with every label replaced by σ: s(t) in Sakakibara (1988)."""
        encoding: _PreorderEncoding = [
            node if isinstance(node, str) else (SIGMA, len(node.children), NO_RULE_INDEX)
            for node in self.iter_preorder()
        ]
        return _decode_tree(encoding)

    def format_brackets(
        self,
        format_opening: Callable[[str], str],
        format_token: Callable[[str], str],
        separator: str,
        closing: str,
    ) -> str:
        """Format the tree on one line in a bracketed notation.

        Args:
            format_opening: Returns the opening bracket and the label, given the label.
            format_token: Returns the text of a leaf.
            separator: The text before each child.
            closing: The closing bracket.
        """
        fragments = []
        stack: list[Tree | str | None] = [self]  # None marks the end of an inner node.
        while stack:
            node = stack.pop()
            if node is None:
                fragments.append(closing)
            elif isinstance(node, str):
                fragments += [separator, format_token(node)]
            else:
                fragments += [separator, format_opening(node.label)]
                stack += [None, *reversed(node.children)]
        return "".join(fragments[1:])

    def __str__(self) -> str:
        return self.format_brackets("({}".format, str, " ", ")")

    def __repr__(self) -> str:
        return f"<Tree {self}>"

    def _repr_svg_(self) -> str:
        return render_rich_output(self)

    def _compute_equality_key(self) -> tuple[str | tuple[str, int], ...]:
        return tuple(
            node if isinstance(node, str) else (node.label, len(node.children))
            for node in self.iter_preorder()
        )

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, Tree):
            return False
        return self._compute_equality_key() == other._compute_equality_key()

    def __hash__(self) -> int:
        return hash(self._compute_equality_key())

    def __reduce__(self) -> tuple[Callable[[_PreorderEncoding], Tree], tuple[_PreorderEncoding]]:
        """Pickle a flat encoding, because pickling nested objects is recursive."""
        encoding = [
            node if isinstance(node, str) else (node.label, len(node.children), node.rule_index)
            for node in self.iter_preorder()
        ]
        return _decode_tree, (encoding,)


def _decode_tree(encoding: _PreorderEncoding) -> Tree:
    subtrees: list[Tree | str] = []
    for entry in reversed(encoding):
        if isinstance(entry, str):
            subtrees.append(entry)
        else:
            label, rank, rule_index = entry
            subtrees.append(Tree(label, [subtrees.pop() for _ in range(rank)], rule_index))
    root = subtrees[0]
    assert isinstance(root, Tree)
    return root
