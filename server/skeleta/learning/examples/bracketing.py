"""Read and write skeletons as bracketed sentences, such as `((the owl) hoots)`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, cast

from skeleta.automata.skeleton import Skeleton, Subtree, sigma
from skeleta.corpus.normalization import collect_labels, remove_annotations
from skeleta.errors import SkeletaError, make_positioned_error
from skeleta.grammar import Terminal, Tree
from skeleta.limits import MAX_TREE_NODES
from skeleta.text.messages import format_source_text

_TOKEN_PATTERNS = {
    "(": re.compile(r"(?P<open>\()|(?P<close>\))|(?:\\[()\\ ]|[^\s()])+"),
    "[": re.compile(r"(?P<open>\[)|(?P<close>\])|(?:\\[][\\ ]|[^][\s])+"),
}
_TRIVIA = re.compile(r"(?:[\s\ufeff]|[#%;][^\r\n]*)*+")
_ESCAPE_SEQUENCE = re.compile(r"\\([][()\\ ])")
_ESCAPED_CHARACTER = re.compile(r"[()\\ ]")


class ExampleSet(NamedTuple):
    """The result of `read_examples`.

    Attributes:
        skeletons: The distinct examples.
        label_counts: The labels that occurred on each subtree of `skeletons`.
        notes: A clause on the annotations that were removed from labeled trees, if any were.
        may_have_labels: Whether words that could be labels were read as terminals.
    """

    skeletons: list[Skeleton]
    label_counts: Mapping[Subtree, Counter[str]]
    notes: Sequence[str] = ()
    may_have_labels: bool = False


def read_examples(text: str, has_labels: bool | None = None) -> ExampleSet:
    """Read bracketed examples. Between them, `#`, `%` and `;` start a comment.

    Each example uses round or square brackets, and the other kind is an ordinary character in it.

    Args:
        text: The examples.
        has_labels: Whether the first word in each pair of brackets is a label. By default it is
            if the examples are nested and every pair starts with a word that looks like a label.

    Raises:
        SkeletaError: The brackets are unbalanced, a label is missing, or there is no example.
        LimitError: An example exceeds `MAX_TREE_NODES`.
    """
    skeletons = list(_iter_skeletons(text))
    if not skeletons:
        raise SkeletaError("there is no example: write one per line, as in `((the owl) hoots)`")
    trees = [_remove_unlabeled_top_node(skeleton) for skeleton in skeletons]
    if has_labels or (has_labels is None and _looks_labeled(trees)):
        return _read_labeled_trees(trees)
    may_have_labels = has_labels is None and _may_have_labels(trees)
    return ExampleSet(list(dict.fromkeys(skeletons)), {}, may_have_labels=may_have_labels)


def _read_labeled_trees(skeletons: list[Skeleton]) -> ExampleSet:
    """Separate the labels from `skeletons`, and remove the annotations of a treebank."""
    tree_by_node: dict[Subtree, Tree] = {}
    for node in list_nodes(skeletons):
        label = _get_label(node)
        if label is None:
            raise SkeletaError(f"{format_source_text(format_bracketing(node))} has no label")
        children = [
            child.word if isinstance(child, Terminal) else tree_by_node[child]
            for child in node.children[1:]
        ]
        tree_by_node[node] = Tree(label, children)
    trees = [tree_by_node[skeleton] for skeleton in skeletons]
    trees, notes = remove_annotations(trees, collect_labels(trees), set(), collapses_unary=True)
    if not trees:
        raise SkeletaError("the examples have only traces, and no word")
    labeled_nodes: dict[tuple[Skeleton, str], None] = {}

    def build_skeleton(node: Tree, children: list[Subtree]) -> Subtree:
        skeleton = sigma(*children)
        labeled_nodes[skeleton, node.label] = None
        return skeleton

    unlabeled = cast(list[Skeleton], [tree.fold(Terminal, build_skeleton) for tree in trees])
    label_counts: defaultdict[Subtree, Counter[str]] = defaultdict(Counter)
    for skeleton, label in labeled_nodes:
        label_counts[skeleton][label] += 1
    return ExampleSet(list(dict.fromkeys(unlabeled)), dict(label_counts), notes)


def parse_bracketing(text: str) -> Skeleton:
    """Return the one skeleton in `text`, in which every pair of brackets is a node.

    Raises:
        SkeletaError: `text` is not exactly one bracketed sentence.
    """
    skeletons = list(_iter_skeletons(text))
    if len(skeletons) != 1:
        raise SkeletaError(
            f"expected one bracketed sentence, such as `((the owl) hoots)`, not {len(skeletons)}"
        )
    return skeletons[0]


def format_bracketing(subtree: Subtree) -> str:
    """Return `subtree` with round brackets. In a word, `\\` escapes `(`, `)`, space and itself."""
    parts: list[str] = []
    stack: list[Subtree | None] = [subtree]  # `None` closes a node.
    while stack:
        node = stack.pop()
        if node is None:
            parts.append(")")
            continue
        if parts and parts[-1] != "(":
            parts.append(" ")
        if isinstance(node, Skeleton):
            parts.append("(")
            stack += [None, *reversed(node.children)]
        else:
            word = node.word if isinstance(node, Terminal) else node
            parts.append(_ESCAPED_CHARACTER.sub(r"\\\g<0>", word))
    return "".join(parts)


def list_nodes(skeletons: Iterable[Skeleton]) -> list[Skeleton]:
    """Return the distinct inner nodes of `skeletons`, each after its children."""
    nodes: dict[Skeleton, None] = {}
    stack = [(skeleton, False) for skeleton in reversed(list(skeletons))]
    while stack:
        node, has_listed_children = stack.pop()
        if has_listed_children:
            nodes[node] = None
        elif node not in nodes:
            stack.append((node, True))
            children = reversed(node.children)
            stack += [(child, False) for child in children if isinstance(child, Skeleton)]
    return list(nodes)


def _iter_skeletons(text: str) -> Iterator[Skeleton]:
    offset = 0
    while (trivia := _TRIVIA.match(text, offset)) and (start := trivia.end()) < len(text):
        if text[start] in ")]":
            raise make_positioned_error(text, start, f"this `{text[start]}` closes no bracket")
        if text[start] not in _TOKEN_PATTERNS:
            word = format_source_text(text[start:].split(maxsplit=1)[0])
            advice = "enclose the whole sentence, as in `((the owl) hoots)`"
            raise make_positioned_error(text, start, f"{word} is outside the brackets: {advice}")
        child_lists: list[list[Subtree]] = []
        for token_count, token in enumerate(_TOKEN_PATTERNS[text[start]].finditer(text, start)):
            MAX_TREE_NODES.check_size(token_count // 2)
            if token["open"]:
                child_lists.append([])
            elif not token["close"]:
                if "'" in token[0] and '"' in token[0]:
                    message = "a terminal cannot contain both kinds of quote: remove one"
                    raise make_positioned_error(text, token.start(), message)
                child_lists[-1].append(Terminal(_ESCAPE_SEQUENCE.sub(r"\1", token[0])))
            else:
                node = sigma(*child_lists.pop())
                if not child_lists:
                    yield node
                    offset = token.end()
                    break
                child_lists[-1].append(node)
        else:
            raise make_positioned_error(text, start, f"this `{text[start]}` is never closed")


def _remove_unlabeled_top_node(tree: Skeleton) -> Skeleton:
    """Return the tree inside the extra pair of brackets that the Penn Treebank writes."""
    return tree.last_child if tree.rank == 1 and isinstance(tree.last_child, Skeleton) else tree


def _get_label(node: Skeleton) -> str | None:
    first_child = node.children[0] if node.rank else None
    return first_child.word if isinstance(first_child, Terminal) else None


def _looks_labeled(trees: list[Skeleton]) -> bool:
    nodes = list_nodes(trees)
    labels = [_get_label(node) for node in nodes]
    return (
        all(label and not label[0].islower() for label in labels)
        and all((_get_label(tree) or "")[:1].isupper() for tree in trees)
        and any(isinstance(child, Skeleton) for tree in trees for child in tree.children)
    )


def _may_have_labels(trees: list[Skeleton]) -> bool:
    """Return whether `trees` branch, and each node has a word followed by more children."""
    nodes = list_nodes(trees)
    return all(_get_label(node) and node.rank > 1 for node in nodes) and any(
        sum(isinstance(child, Skeleton) for child in node.children) > 1 for node in nodes
    )
