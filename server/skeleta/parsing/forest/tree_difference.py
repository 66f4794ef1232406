"""Describe the difference between two parse trees of the same tokens."""

from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Tree
from skeleta.grammar.helpers import splice_helpers
from skeleta.text.messages import ELLIPSIS, format_token_span

NO_PARENT = -1

_MAX_LISTED_CHILDREN = 6

type _NodeKey = tuple[str, int, int, int]
"""A label, a start, an end, and a number that distinguishes the nodes of a unit cycle."""


class Constituent(NamedTuple):
    """An inner node of a parse tree, which covers the tokens from `start` to `end`."""

    label: str
    rule_index: int
    start: int
    end: int
    parent_index: int
    """The parent's index in the result of `list_constituents`, or `NO_PARENT` for the root."""

    @property
    def length(self) -> int:
        return self.end - self.start


class Attachment(NamedTuple):
    """A constituent that two trees share, and attach to parents with different spans."""

    constituent: Constituent
    """The constituent as it occurs in the first tree."""
    parents: tuple[Constituent, Constituent]
    """Its smallest strictly longer ancestor in the first tree and in the second."""
    token_range: range
    """Its tokens, and any terminals that introduce it in both trees, such as `else`."""
    site_ranges: tuple[range, range]
    """The tokens that it attaches to in the first tree and in the second."""


class _Enclosure(NamedTuple):
    """A constituent with its smallest strictly longer ancestor."""

    constituent: Constituent
    parent: Constituent
    leading_terminal_count: int
    """The number of terminal children of `parent` directly before `constituent`."""


def list_constituents(tree: Tree, budget: Budget = UNLIMITED) -> list[Constituent]:
    """Return the inner nodes of `tree` in preorder, including those that cover no token."""
    constituents: list[Constituent] = []
    position = 0
    # An item of None marks the end of the constituent at `parent_index`.
    stack: list[tuple[Tree | str | None, int]] = [(tree, NO_PARENT)]
    while stack:
        item, parent_index = stack.pop()
        if item is None:
            constituents[parent_index] = constituents[parent_index]._replace(end=position)
        elif isinstance(item, str):
            position += 1
        else:
            budget.raise_if_expired()
            index = len(constituents)
            stack += [(child, index) for child in (None, *reversed(item.children))]
            constituents.append(
                Constituent(item.label, item.rule_index, position, position, parent_index)
            )
    return constituents


def find_attachments(first: Tree, second: Tree, budget: Budget = UNLIMITED) -> list[Attachment]:
    """Return the non-empty constituents that `first` and `second` attach differently.

    Both trees must have the same tokens. The attachment that ends last comes first, and the
    longest among those that end together.
    """
    first_enclosures, second_enclosures = (
        _index_enclosures(tree, budget) for tree in (first, second)
    )
    shared_keys = [key for key in first_enclosures if key in second_enclosures]
    shared_ranges = {range(start, end) for _, start, end in shared_keys}
    attachments = []
    for key in budget.iter_with_polling(shared_keys):
        enclosures = first_enclosures[key], second_enclosures[key]
        if len({(enclosure.parent.start, enclosure.parent.end) for enclosure in enclosures}) > 1:
            attachments.append(_build_attachment(*enclosures, shared_ranges))
    attachments.sort(key=lambda item: (-item.constituent.end, item.constituent.start))
    return attachments


def format_attachment(attachment: Attachment, words: Sequence[str]) -> str | None:
    """Return '"X" goes with "A", or with "B"', or None if the two sites have the same text."""
    subject, first_site, second_site = (
        format_token_span(words[token_range.start : token_range.stop])
        for token_range in (attachment.token_range, *attachment.site_ranges)
    )
    if first_site == second_site:
        return None
    return f"{subject} goes with {first_site}, or with {second_site}"


def format_tree_difference(first: Tree, second: Tree, budget: Budget = UNLIMITED) -> str:
    """Describe an attachment in which two trees differ, or else the children of their roots."""
    words = first.words()
    if words == second.words():
        attachments = find_attachments(
            splice_helpers(first, budget=budget), splice_helpers(second, budget=budget), budget
        )
        if attachments and (description := format_attachment(attachments[0], words)):
            return description
    subject = format_token_span(words) if words else "an empty phrase"
    return (
        f"{subject} as `{first.label}` is {_format_children(first)}, or {_format_children(second)}"
    )


def describe_tree_differences(first: Tree, second: Tree) -> list[str]:
    """Describe each constituent that two trees of the same tokens share and divide differently."""
    first_nodes, second_nodes = _index_nodes(first), _index_nodes(second)
    descriptions = [
        format_tree_difference(node, second_nodes[key][0])
        for key, (node, child_keys) in first_nodes.items()
        if key in second_nodes and child_keys != second_nodes[key][1]
    ]
    return list(dict.fromkeys(descriptions))


def _index_nodes(tree: Tree) -> dict[_NodeKey, tuple[Tree, list[_NodeKey]]]:
    """Map the key of each inner node to the node and the keys of its inner children."""
    nodes = (node for node in tree.iter_preorder() if isinstance(node, Tree))
    entries: list[tuple[_NodeKey, tuple[Tree, list[_NodeKey]]]] = []
    occurrence_counts = Counter[tuple[str, int, int]]()
    for node, (label, _, start, end, parent_index) in zip(
        nodes, list_constituents(tree), strict=True
    ):
        occurrence_counts[label, start, end] += 1
        key = label, start, end, occurrence_counts[label, start, end]
        entries.append((key, (node, [])))
        if parent_index != NO_PARENT:
            _, (_, sibling_keys) = entries[parent_index]
            sibling_keys.append(key)
    return dict(entries)


def _index_enclosures(tree: Tree, budget: Budget) -> dict[tuple[str, int, int], _Enclosure]:
    """Index by label, start and end the non-empty constituents that are shorter than `tree`."""
    constituents = list_constituents(tree, budget)
    enclosures: dict[int, _Enclosure] = {}
    previous_child_ends = [constituent.start for constituent in constituents]
    for index, constituent in enumerate(budget.iter_with_polling(constituents)):
        parent_index = constituent.parent_index
        if parent_index == NO_PARENT or not constituent.length:
            continue
        parent = constituents[parent_index]
        if constituent.length < parent.length:
            leading_terminal_count = constituent.start - previous_child_ends[parent_index]
            enclosures[index] = _Enclosure(constituent, parent, leading_terminal_count)
        elif parent_index in enclosures:
            enclosures[index] = enclosures[parent_index]._replace(constituent=constituent)
        previous_child_ends[parent_index] = constituent.end
    return {
        (item.constituent.label, item.constituent.start, item.constituent.end): item
        for item in enclosures.values()
    }


def _build_attachment(
    first: _Enclosure, second: _Enclosure, shared_ranges: Container[range]
) -> Attachment:
    constituent = first.constituent
    introducer_count = min(_count_introducers(first), _count_introducers(second))
    token_range = range(constituent.start - introducer_count, constituent.end)
    first_site = _find_site(first.parent, token_range)
    second_site = _find_site(second.parent, token_range)
    site_ranges = first_site, second_site
    if first.parent.label != second.parent.label:
        site_ranges = (
            _narrow_to_head(first_site, second_site, shared_ranges),
            _narrow_to_head(second_site, first_site, shared_ranges),
        )
    return Attachment(constituent, (first.parent, second.parent), token_range, site_ranges)


def _count_introducers(enclosure: _Enclosure) -> int:
    """Count the terminals before the constituent, unless they are all that precedes it."""
    constituent, parent, terminal_count = enclosure
    return terminal_count if parent.start < constituent.start - terminal_count else 0


def _find_site(parent: Constituent, token_range: range) -> range:
    """Return the tokens of `parent` before `token_range`, or after it if there are none before."""
    if parent.start < token_range.start:
        return range(parent.start, token_range.start)
    return range(token_range.stop, parent.end)


def _narrow_to_head(site: range, other_site: range, shared_ranges: Container[range]) -> range:
    """Remove the suffix `other_site` from `site`, if the remainder is a shared constituent.

    This narrows "saw an astronomer" to "saw" when the other site is "an astronomer".
    """
    head = range(site.start, other_site.start)
    return head if site.stop == other_site.stop and head in shared_ranges else site


def _format_children(tree: Tree) -> str:
    is_only_child = len(tree.children) == 1
    parts = [_format_child(child, is_only_child) for child in tree.children[:_MAX_LISTED_CHILDREN]]
    if len(tree.children) > _MAX_LISTED_CHILDREN:
        parts.append(ELLIPSIS)
    return " + ".join(parts) or "nothing"


def _format_child(child: Tree | str, is_only_child: bool) -> str:
    if isinstance(child, str):
        quoted_word = format_token_span([child])
        return f"the word {quoted_word}" if is_only_child else quoted_word
    if not (words := child.words()):
        return f"an empty `{child.label}`"
    return f"`{child.label}`" if is_only_child else f"`{child.label}` {format_token_span(words)}"
