"""Reader for bracketed trees in the format of the Penn Treebank and of `nltk.Tree`."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from skeleta.errors import make_positioned_error
from skeleta.grammar import Tree
from skeleta.limits import MAX_TREE_NODES
from skeleta.text.messages import format_source_text

FAILED_PARSE = Tree("")
"""The tree that represents a parser's output for a sentence that it could not parse."""

UNLABELED_TREE_ADVICE = "write a label after each `(`, as in `(NP (Det the) (N dog))`"

_TOKEN = re.compile(
    r"""
    # Most nodes are preterminals, and one token for each is faster than three.
      \((?P<preterminal>[^\s()]++[ ][^\s()\\]++)\)
    | (?P<score>\(p=[\d.eE+-]+\))
    | \((?P<bracket_tag>-?[LR]RB-?)[ \t]+(?P<bracket>[()])\)
    # A word can contain balanced parentheses without whitespace: `bee(s)`, `(s)he`.
    | (?P<word>
        (?:(?<=\s)\(\w+\)(?=\w))?
        (?:\\[()]|[^\s()])+
        (?:\((?!p=)[\w,.'-]+\)[^\s()]*)*
      )
    | \(\s*(?P<label>[^\s()]*)
    | (?P<close>\)+)
    """,
    re.VERBOSE,
)
_SPACED_TOKEN = re.compile(rf"[ ]?+(?:{_TOKEN.pattern})", re.VERBOSE)
"""Consuming the usual separator is faster than failing to match each alternative at it."""

_VISIBLE_CHARACTER = re.compile(r"\S")
_FAILED_PARSE_MARKER = re.compile(
    r"""
      \(\s*(?:\(\s*\)\s*)?\)
    | \(\s*(?:no[ _-]?parse|null|none|fail(?:ed|ure)?)\s*\)
    | (?:no[ _-]?parse|parse[ _]fail|sentence_skipped)[^\r\n]*
    | (?:none|null|fail(?:ed|ure)?)(?=[ \t]*(?:[\r\n]|$))
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A comment, the Penn Treebank's `*x*` header, or the Chinese Treebank's SGML markup.
_IGNORED_LINE = re.compile(r"[#%;*][^\r\n]*|</?[A-Za-z][^<>\r\n]*>(?:[^\r\n()]{0,2000}</\w+>)?")


type _OpenNode = tuple[re.Match[str], list[Tree | str]]
"""The token that opens a node that is not closed yet, and the children of its parent."""


def read_trees(text: str) -> Iterator[Tree]:
    """Yield each tree in `text`, with its annotations.

    An unlabeled top node with one child is omitted. One with several children has the label "".
    A parser's marker for an unparsed sentence, such as `(())`, gives `FAILED_PARSE`. Comment lines
    between trees, and the `(p=…)` that NLTK prints after a tree, are skipped. Equal preterminal
    nodes can be one object.

    Raises:
        SkeletaError: The brackets are unbalanced, or an inner node has no label. The message
            starts with the line and column.
        LimitError: A tree exceeds `MAX_TREE_NODES`.
    """
    offset = 0
    build_preterminal = cache(_build_preterminal)
    while visible := _VISIBLE_CHARACTER.search(text, offset):
        start = visible.start()
        if marker := _FAILED_PARSE_MARKER.match(text, start):
            offset = marker.end()
            yield FAILED_PARSE
            continue
        token = _IGNORED_LINE.match(text, start) or _TOKEN.match(text, start)
        assert token is not None
        if token.re is _IGNORED_LINE or token["score"]:
            offset = token.end()
        elif token["word"]:
            word = format_source_text(token["word"])
            raise make_positioned_error(text, start, f"{word} is outside the brackets of any tree")
        elif token["close"]:
            message = "this `)` has no matching `(`: write a bracket in a word as `\\)`"
            raise make_positioned_error(text, start, message)
        else:
            tree, offset = _parse_tree(text, start, build_preterminal)
            yield tree


def _build_preterminal(text: str) -> Tree:
    tag, word = text.split(" ")
    return Tree(tag, (word,))


def _parse_tree(
    text: str, start: int, build_preterminal: Callable[[str], Tree]
) -> tuple[Tree, int]:
    """Return the tree whose `(` is at offset `start`, and the offset after its `)`."""
    stack: list[_OpenNode] = []
    children: list[Tree | str] = []
    node_count, max_node_count = 0, MAX_TREE_NODES.maximum
    for token in _SPACED_TOKEN.finditer(text, start):
        match token.lastgroup:
            case "preterminal":
                node_count += 1
                tree = build_preterminal(token["preterminal"])
            case "label":
                node_count += 1
                if node_count > max_node_count:
                    break
                stack.append((token, children))
                children = []
                continue
            case "close":
                for end in range(token.start("close") + 1, token.end() + 1):
                    opening, siblings = stack.pop()
                    if label := opening["label"]:
                        tree = Tree(label, children)
                    else:
                        tree = _close_unlabeled_node(opening, children, is_top=not stack)
                    if not stack:
                        return tree, end
                    children = siblings
                    children.append(tree)
                continue
            case "word":
                children.append(token["word"].replace("\\(", "(").replace("\\)", ")"))
                continue
            case "bracket":
                tree = Tree(token["bracket_tag"], [token["bracket"]])
            case _:
                continue
        if node_count > max_node_count:
            break
        if not stack:
            return tree, token.end()
        children.append(tree)
    MAX_TREE_NODES.check_size(node_count)
    message = "this tree is never closed: add a `)`, or write a bracket in a word as `\\(`"
    raise make_positioned_error(text, start, message)


def _close_unlabeled_node(
    opening: re.Match[str], children: list[Tree | str], *, is_top: bool
) -> Tree:
    """Return the tree for a top node without a label. Raise an error for any other."""
    text, offset = opening.string, opening.string.index("(", opening.start())
    subtrees = [child for child in children if isinstance(child, Tree)]
    if len(subtrees) < len(children):
        raise make_positioned_error(
            text, offset, f"this tree has no labels: {UNLABELED_TREE_ADVICE}"
        )
    if not is_top:
        message = "this `(` has no label: add one, or close the previous tree with `)`"
        raise make_positioned_error(text, offset, message)
    return subtrees[0] if len(subtrees) == 1 else Tree("", subtrees)
