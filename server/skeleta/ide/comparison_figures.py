"""The differences between two grammars as pictures, with the lines of their rules."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from skeleta.comparison import Comparison, ExclusiveTree
from skeleta.corpus.sentences import format_inline_sentence
from skeleta.grammar import Tree
from skeleta.render import Theme, render_svg_tree
from skeleta.syntax import Document

_MAX_IMAGE_SIZE = 4_000, 2_000


class RuleLine(NamedTuple):
    """A rule, and the index of its line in its own version of the file."""

    text: str
    line: int


class DifferenceFigure(NamedTuple):
    """A tree that only one grammar has.

    Attributes:
        kind: Whether the other grammar lacks its sentence, or only its skeleton.
        only_in: The index, 0 or 1, of the grammar that has it.
        rules: The rules of the tree, by index.
        responsible_indices: Those of `rules` that have no counterpart in the other grammar.
    """

    kind: Literal["sentence", "skeleton"]
    only_in: int
    sentence: str
    svg: str
    rules: dict[int, RuleLine]
    responsible_indices: list[int]


def iter_difference_figures(
    comparison: Comparison, documents: Sequence[Document], theme: Theme
) -> Iterator[DifferenceFigure]:
    """Yield each grammar's exclusive sentences or, if it has none, its exclusive skeleton."""
    for index, document in enumerate(documents):
        sentences, skeleton = (
            comparison.exclusive_sentences[index],
            comparison.exclusive_skeletons[index],
        )
        for exclusive in sentences:
            yield _build_figure("sentence", index, exclusive, document, theme)
        if skeleton and not sentences:
            yield _build_figure("skeleton", index, skeleton, document, theme)


def _build_figure(
    kind: Literal["sentence", "skeleton"],
    only_in: int,
    exclusive: ExclusiveTree,
    document: Document,
    theme: Theme,
) -> DifferenceFigure:
    tree = exclusive.tree
    rules = {
        node.rule_index: RuleLine(
            document.printer.format_rule(document.grammar.rules[node.rule_index]),
            document.get_rule_origin(node.rule_index).body.line,
        )
        for node in tree.iter_preorder()
        if isinstance(node, Tree) and node.rule_index >= 0
    }
    sentence = format_inline_sentence(tree.words(), document.tokenizer)
    svg = render_svg_tree(tree, theme, max_size=_MAX_IMAGE_SIZE).svg
    return DifferenceFigure(kind, only_in, sentence, svg, rules, list(exclusive.rules))
