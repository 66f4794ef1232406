"""Divides a text into tokens with an Earley recognizer, which tries only the expected terminals.

Lark's dynamic lexer depends on the parser in this way.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from skeleta.grammar import Grammar, Terminal
from skeleta.grammar.analysis.fixpoints import compute_nullable


class Match(NamedTuple):
    """The terminals `words` match the text from `start` to `end`."""

    start: int
    end: int
    words: tuple[str, ...]


class Scan(NamedTuple):
    """The tokens that can come next, and whether only ignored text remains."""

    matches: Sequence[Match]
    reaches_end: bool


type Scanner = Callable[[int, Collection[str]], Scan]
"""Scans at an offset for the terminals with the given words."""

type _Item = tuple[int, int, int]
"""A rule index, a dot position and the offset at which the rule starts."""

type _Path = Match | list[_Path] | None
"""The tokens of one derivation of an item, as a tree of concatenations."""


class Segmentation(NamedTuple):
    """The tokens of a sentence, or of the longest prefix of one."""

    matches: Sequence[Match]
    is_sentence: bool


def segment_text(grammar: Grammar, roots: Iterable[str], scan: Scanner) -> Segmentation:
    """Return the tokens with which one of the nonterminals `roots` derives the text of `scan`."""
    rules, rule_indices = grammar.rules, grammar.rule_indices_by_lhs
    nullable = compute_nullable(grammar)
    root_names = dict.fromkeys(roots)
    columns: dict[int, dict[_Item, _Path]] = {
        0: {(index, 0, 0): None for name in root_names for index in rule_indices.get(name, ())}
    }
    waiting: dict[int, Mapping[str, Sequence[tuple[_Item, _Path]]]] = {}
    offsets = [0]
    last_scanned: tuple[_Item, _Path] | None = None
    while offsets:
        offset = heappop(offsets)
        paths = columns.pop(offset)
        agenda = list(paths.items())
        last_scanned = agenda[0] if offset else None
        parents = waiting[offset] = defaultdict[str, list[tuple[_Item, _Path]]](list)
        scanning = defaultdict[str, list[tuple[_Item, _Path]]](list)
        sentence_paths = []
        for item, path in agenda:  # The list grows during the iteration.
            index, dot, origin = item
            lhs, rhs, _ = rules[index]
            new_items: list[tuple[_Item, _Path]] = []
            if dot == len(rhs):
                if origin == 0 and lhs in root_names:
                    sentence_paths.append(path)
                for (parent, parent_dot, start), prefix in waiting[origin].get(lhs, ()):
                    new_items.append(((parent, parent_dot + 1, start), [prefix, path]))
            elif isinstance(symbol := rhs[dot], Terminal):
                scanning[symbol.word].append(((index, dot + 1, origin), path))
            else:
                if symbol not in parents:
                    new_items += [
                        ((child, 0, offset), None) for child in rule_indices.get(symbol, ())
                    ]
                parents[symbol].append((item, path))
                if symbol in nullable:
                    new_items.append(((index, dot + 1, origin), path))
            for new_item, new_path in new_items:
                if new_item not in paths:
                    paths[new_item] = new_path
                    agenda.append((new_item, new_path))

        matches, reaches_end = scan(offset, scanning.keys())
        if reaches_end and sentence_paths:
            return Segmentation(_flatten_path(sentence_paths[0]), True)
        for match in matches:
            for word in match.words:
                for item, path in scanning.get(word, ()):
                    if match.end not in columns:
                        heappush(offsets, match.end)
                    columns.setdefault(match.end, {}).setdefault(item, [path, match])

    prefix_path: _Path = None
    while last_scanned:
        (index, _, origin), path = last_scanned
        prefix_path = [path, prefix_path]
        last_scanned = waiting[origin][rules[index].lhs][0] if origin else None
    return Segmentation(_flatten_path(prefix_path), False)


def _flatten_path(path: _Path) -> list[Match]:
    matches = []
    stack = [path]
    while stack:
        node = stack.pop()
        if isinstance(node, list):
            stack += reversed(node)
        elif node is not None:
            matches.append(node)
    return matches
