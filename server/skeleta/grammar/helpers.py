"""Helper nonterminals: those that a notation generates for an operator, a group or a literal.

The name of a helper is the text of its expression, such as `item*`, so a message that prints a rule
shows what the author wrote. Its type distinguishes it from a name that the author defined.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Self

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar.tree import Tree

type Bounds = tuple[int, int | None]

_NODES_PER_BUDGET_CHECK = 1024


class HelperKind(Enum):
    GROUP = auto()
    REPETITION = auto()
    """`?`, `*`, `+` or a counted repetition."""
    LITERAL = auto()
    """A string whose characters are separate terminals."""
    CHARACTER_CLASS = auto()
    ACTION = auto()
    """A semantic action in the middle of a rule. It derives the empty string."""
    MARKER = auto()
    """Distinguishes equal productions with different actions. It derives the empty string."""


class HelperName(str):
    """The name of a helper nonterminal. It compares and hashes as its text.

    Attributes:
        bounds: For a repetition, the least and the greatest number of copies. None is unbounded.
    """

    __slots__ = ("bounds", "kind")
    kind: HelperKind
    bounds: Bounds

    def __new__(cls, text: str, kind: HelperKind, bounds: Bounds = (1, 1)) -> Self:
        name = super().__new__(cls, text)
        name.kind, name.bounds = kind, bounds
        return name

    def __reduce__(self) -> tuple[type[Self], tuple[str, HelperKind, Bounds]]:
        return type(self), (str(self), self.kind, self.bounds)


class InstanceName(str):
    """The name of a template's instance, such as `list{item}`. It changes with its arguments."""

    __slots__ = ()


def is_helper(symbol: object, *kinds: HelperKind) -> bool:
    """Return whether `symbol` is a helper nonterminal, of one of `kinds` if any are given."""
    return type(symbol) is HelperName and (not kinds or symbol.kind in kinds)


def expand_repetition[S](
    name: HelperName, item: S, item_text: str
) -> Iterator[tuple[HelperName, list[tuple[S | HelperName, ...]]]]:
    """Yield the right-hand sides of the helpers that the repetition `name` needs, and then its own.

    These add no ambiguity. The helpers `X{0,n}` are named after `item_text`.

        X?      H → ε | X             X{m,}   H → X…X | H X
        X*      H → ε | H X           X{0,n}  H → ε | X X{0,n-1}
        X+      H → X | H X           X{m,n}  H → X…X X{0,n-m}
    """
    minimum, maximum = name.bounds
    required = (item,) * minimum
    if maximum is None:
        yield name, [required, (name, item)]
        return
    tail: tuple[HelperName, ...] = ()
    for count in range(1, maximum - max(minimum, 1) + 1):
        tail_name = HelperName(f"{item_text}{{0,{count}}}", HelperKind.REPETITION, (0, count))
        yield tail_name, [(), (item, *tail)]
        tail = (tail_name,)
    yield name, [(*required, *tail)] if minimum else [(), (item, *tail)]


def splice_helpers(tree: Tree, root_label: str | None = None, budget: Budget = UNLIMITED) -> Tree:
    """Return `tree` with each helper node below the root replaced by its children.

    Args:
        tree: A parse tree, of any depth.
        root_label: The label of the result, instead of that of `tree`.
        budget: The time limit.
    """
    return HelperSplicer(budget).splice_tree(tree, root_label)


class HelperSplicer:
    """Applies `splice_helpers` to several trees. A subtree that they share is spliced only once."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        # An entry also holds the original subtree, so that its `id` is not reused.
        self._spliced_by_id: dict[int, tuple[Tree, Tree]] = {}

    def splice_tree(self, tree: Tree, root_label: str | None = None) -> Tree:
        spliced_by_id, visit_count = self._spliced_by_id, 0
        children: list[Tree | str] = []
        open_nodes: list[tuple[Tree, list[Tree | str]]] = []  # Each with its left siblings.
        stack: list[Tree | str | None] = list(reversed(tree.children))  # None closes a node.
        while stack:
            node = stack.pop()
            if node is None:
                closed_node, siblings = open_nodes.pop()
                spliced = Tree(closed_node.label, children, closed_node.rule_index)
                spliced_by_id[id(closed_node)] = closed_node, spliced
                children = siblings
                children.append(spliced)
                continue
            if isinstance(node, str):
                children.append(node)
                continue
            visit_count += 1
            if visit_count % _NODES_PER_BUDGET_CHECK == 0:
                self._budget.raise_if_expired()
            if type(node.label) is not HelperName:
                if entry := spliced_by_id.get(id(node)):
                    children.append(entry[1])
                    continue
                open_nodes.append((node, children))
                children = []
                stack.append(None)
            stack += node.children[::-1]
        return Tree(root_label or tree.label, children, tree.rule_index)
