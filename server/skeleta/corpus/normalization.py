"""Conversion of treebank trees, as they are distributed, to parse trees of their sentences."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from skeleta.corpus.treebank import UNLABELED_TREE_ADVICE
from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Rule, Tree
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.grammar.unicode_names import compute_vocabulary
from skeleta.text.messages import format_count, format_list, format_symbol_list

ROOT_LABEL = "ROOT"
TOP_LABELS = (ROOT_LABEL, "TOP", "S1", "VROOT")

_FALLBACK_LABELS = ("X", "XX")
_EMPTY_ELEMENT_LABEL = "-NONE-"
_TRACE = re.compile(
    r"\S+ (?:\*(?![LR]RB)[A-Za-z?]+\d*\*(?:-\d+)?|\*-\d+)|NP-\S+ \*|(?:C|W[A-Z]+P\S*) 0"
)
"""The label and the word of an empty element without `-NONE-`. NEGRA's `*LRB*` is a bracket."""
_METADATA_LABELS = ("CODE", "-DFL-")
_SENTENCE_ID_LABEL = "ID"
_INDEXED_WORD = re.compile(r"\d+=.+")
_ANNOTATED_LABEL = re.compile(r"(?P<category>[A-Z][A-Z$]*)(?:[-=][A-Z\d]+)+")
_INDICES = re.compile(r"(?:[-=]\d+)+$")
_PENN_ANNOTATION = re.compile(
    r"(?:[-=]\d+|-(?:ADV|BNF|CLF|CLR|DIR|DTV|EXT|HLN|LGS|LOC|MNR|NOM|OBJ|PRD|PRP|PUT|SBJ|TMP|TPC"
    r"|TTL|VOC|HD|NK|SB))\b"
)
"""An index or a function tag. Without any, a label such as `NP-SG` is a category of its own."""

_FUNCTION_WORD = re.compile(r"the|an|this|that|every|my|his|her|he|she|we|they|you|of|with")


class NormalizedTrees(NamedTuple):
    """Parse trees, and one clause for each kind of change that produced them."""

    trees: list[Tree]
    notes: list[str]


def normalize_trees(
    trees: Sequence[Tree],
    grammar: Grammar,
    defined_labels: Set[str],
    *,
    keep_annotations: bool = False,
) -> NormalizedTrees:
    """Remove failed parses and annotations from `trees`, and label each unlabeled top node.

    Args:
        trees: Trees from `read_trees` or NLTK. An unlabeled top node has the label "".
        grammar: The grammar that the trees are for. It has no rules if it is to be induced.
        defined_labels: The labels that denote a nonterminal of `grammar`. They are not changed.
        keep_annotations: Retain traces, indices and function tags.

    Raises:
        SkeletaError: The trees have no labels, or are in the format for discontinuous trees.
    """
    _reject_indexed_words(trees[:1], grammar)
    notes: list[str] = []
    parse_trees = _remove_failed_parses(list(map(_unwrap_top_node, trees)), grammar, defined_labels)
    if failure_count := len(trees) - len(parse_trees):
        notes.append(f"skipped {format_count(failure_count, 'sentence')} without a parse")
    labels = collect_labels(parse_trees)
    if defined_labels.isdisjoint(labels):
        notes += _check_labels(parse_trees, labels, grammar)
    if not keep_annotations:
        parse_trees, changes = remove_annotations(
            parse_trees, labels, defined_labels, collapses_unary=not grammar.rules
        )
        notes += [f"{change}; `--keep-annotations` retains them" for change in changes]
    return NormalizedTrees(_label_top_nodes(parse_trees, labels, grammar), notes)


def remove_annotations(
    trees: list[Tree], labels: Sequence[str], defined_labels: Set[str], *, collapses_unary: bool
) -> NormalizedTrees:
    """Remove traces, metadata, indices and function tags, if `labels` are those of a treebank.

    Args:
        trees: The trees. Those without any word of a sentence are omitted from the result.
        labels: The labels of `trees`.
        defined_labels: The labels to retain.
        collapses_unary: Whether to remove a node whose only child has the same label.
    """
    if not _has_annotations(labels):
        return NormalizedTrees(trees, [])
    remover = _AnnotationRemover(labels, defined_labels, collapses_unary=collapses_unary)
    trees = list(filter(None, map(remover.remove_annotations, trees)))
    return NormalizedTrees(trees, remover.describe_changes())


def _reject_indexed_words(trees: Sequence[Tree], grammar: Grammar) -> None:
    """Raise `SkeletaError` if each word of `trees` starts with its position, as in `0=owls`."""
    words = [word for tree in trees for word in tree.words()]
    if not all(map(_INDEXED_WORD.fullmatch, words)):
        return
    positions = {
        word.partition("=")[0] for word in words if word not in compute_vocabulary(grammar)
    }
    if len(words) > 1 and positions == set(map(str, range(len(words)))):
        raise SkeletaError(
            f"words such as `{words[0]}` start with their position, as in a discontinuous "
            "treebank: convert the trees to continuous ones with plain words"
        )


def _unwrap_top_node(tree: Tree) -> Tree:
    match tree.label, tree.children:
        case "", [Tree() as only_child]:
            return only_child
    return tree


def collect_labels(trees: Sequence[Tree]) -> list[str]:
    """Return the distinct non-empty labels of `trees`, in order of first occurrence."""
    labels: dict[str, None] = {}
    stack = [*reversed(trees)]
    while stack:  # Hot path: `iter_preorder` takes three times as long.
        node = stack.pop()
        labels[node.label] = None
        for child in node.children[::-1]:
            if not isinstance(child, str):
                stack.append(child)
    return list(filter(None, labels))


def remove_indices(label: str) -> str:
    """Return `label` without its coindexation: `NP-SBJ` for `NP-SBJ-1`."""
    return _INDICES.sub("", label)


def _remove_failed_parses(
    trees: Sequence[Tree], grammar: Grammar, defined_labels: Set[str]
) -> list[Tree]:
    """Remove `FAILED_PARSE`, a top node without children, and a parser's flat fallback tree."""
    empty_rules = {Rule(rule.lhs, ()) for rule in grammar.rules if not rule.rhs}

    def is_empty(tree: Tree) -> bool:
        if tree.children or Rule(tree.label, ()) in empty_rules:
            return False
        return not tree.label or tree.label in TOP_LABELS

    def is_fallback(tree: Tree) -> bool:
        if tree.label in TOP_LABELS and len(tree.children) == 1:
            (child,) = tree.children
            tree = child if isinstance(child, Tree) else tree
        if tree.label not in _FALLBACK_LABELS or tree.label in defined_labels:
            return False
        return all(
            isinstance(child, Tree) and child.label in _FALLBACK_LABELS and child.is_preterminal
            for child in tree.children
        )

    nonempty_trees = [tree for tree in trees if not is_empty(tree)]
    # If every tree is flat, `X` is an ordinary nonterminal.
    return [tree for tree in nonempty_trees if not is_fallback(tree)] or nonempty_trees


def _check_labels(trees: Sequence[Tree], labels: Sequence[str], grammar: Grammar) -> list[str]:
    """Detect bracketed sentences such as `(the (big dog))`, whose first words parse as labels.

    Returns:
        A note if the labels might be words.

    Raises:
        SkeletaError: The labels are words.
    """
    inner_labels = set(labels) - {tree.label for tree in trees}
    has_word_spelling = all(label.isalpha() and label[1:] == label[1:].lower() for label in labels)
    if not has_word_spelling or not all(map(str.islower, inner_labels)):
        return []
    words = set(compute_vocabulary(grammar))
    for node in (node for tree in trees for node in tree.iter_preorder() if isinstance(node, Tree)):
        # A node that spells its own token, such as `(id id)`, is no evidence.
        words.update(
            child for child in node.children if isinstance(child, str) and child != node.label
        )
    word_labels = [label for label in labels if label in words]
    function_words = [label for label in labels if _FUNCTION_WORD.fullmatch(label.lower())]
    if function_words or len(word_labels) * 2 > len(labels):
        raise SkeletaError(
            "the trees have no labels, only words such as"
            f" `{(function_words or word_labels)[0]}`: {UNLABELED_TREE_ADVICE}"
        )
    has_common_root = len(trees) > 1 and len({tree.label for tree in trees}) == 1
    if has_common_root or not inner_labels or any(map(str.isupper, labels)):
        return []
    return [
        f"read {format_symbol_list(labels, max_count=4)} as labels. If these are words, the trees"
        f" have no labels: {UNLABELED_TREE_ADVICE}"
    ]


def _has_annotations(labels: Sequence[str]) -> bool:
    return _EMPTY_ELEMENT_LABEL in labels or any(
        _ANNOTATED_LABEL.fullmatch(label) and _PENN_ANNOTATION.search(label) for label in labels
    )


class _AnnotationRemover:
    """Removes traces, metadata, indices and function tags, and records what it removed."""

    def __init__(
        self, labels: Sequence[str], defined_labels: Set[str], *, collapses_unary: bool
    ) -> None:
        self._removes_traces = _EMPTY_ELEMENT_LABEL not in defined_labels
        self._collapses_unary = collapses_unary
        self._metadata_labels = {*_METADATA_LABELS, _SENTENCE_ID_LABEL} - set(defined_labels)
        self._trace_count = self._metadata_count = 0
        self._renames: dict[str, str] = {}
        for label in labels:
            match = _ANNOTATED_LABEL.fullmatch(label)
            if match and label not in defined_labels:
                tagged = remove_indices(label)
                self._renames[label] = tagged if tagged in defined_labels else match["category"]

    def remove_annotations(self, tree: Tree) -> Tree | None:
        """Return `tree` without annotations, or None if it contains only traces."""
        match tree.label, tree.children:
            case "", [*children, Tree(label=label)] if label in self._metadata_labels:
                self._metadata_count += 1
                tree = Tree("", children)
        result = tree.fold(str, self._rebuild_node)
        return _unwrap_top_node(result) if isinstance(result, Tree) else None

    def _rebuild_node(self, node: Tree, results: list[Tree | str | None]) -> Tree | None:
        if self._removes_traces and _is_trace(node):
            self._trace_count += 1
            return None
        if node.label in self._metadata_labels and node.label != _SENTENCE_ID_LABEL:
            self._metadata_count += 1
            return None
        children = [child for child in results if child is not None]
        if results and not children:
            return None
        label = self._renames.get(node.label, node.label)
        # `(NP (NP …) (SBAR trace))` would give `NP -> NP`, and every NP infinitely many trees.
        if self._collapses_unary and len(children) == 1:
            (child,) = children
            if isinstance(child, Tree) and child.label == label:
                return child
        return Tree(label, children)

    def describe_changes(self) -> list[str]:
        changes = []
        if self._trace_count:
            changes.append(format_count(self._trace_count, "trace"))
        if self._metadata_count:
            changes.append(format_count(self._metadata_count, "metadata node"))
        if self._renames:
            labels = format_symbol_list(self._renames, max_count=3)
            changes.append(f"the function tags and indices of {labels}")
        return [f"removed {format_list(changes)}"] if changes else []


def _is_trace(node: Tree) -> bool:
    if node.label == _EMPTY_ELEMENT_LABEL:
        return True
    match node.children:
        case [str(word)] if word.startswith(("*", "0")):
            return _TRACE.fullmatch(f"{node.label} {word}") is not None
    return False


def _label_top_nodes(trees: list[Tree], labels: Sequence[str], grammar: Grammar) -> list[Tree]:
    """Label each unlabeled top node as the start symbol, and restore those that were omitted."""
    roots = {tree.label for tree in trees}
    if grammar.rules:
        start = grammar.start
        has_top_symbol = start in TOP_LABELS
    elif "" in roots:
        top_labels = [label for label in TOP_LABELS if label in roots]
        start = top_labels[0] if top_labels else make_fresh_name(ROOT_LABEL, labels)
        has_top_symbol = True
    else:
        return trees
    labeled_trees = []
    for tree in trees:
        if not tree.label or (has_top_symbol and tree.label in TOP_LABELS):
            tree = Tree(start, tree.children)
        elif has_top_symbol and tree.label != start:
            tree = Tree(start, [tree])
        labeled_trees.append(tree)
    return labeled_trees
