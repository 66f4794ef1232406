"""The API functions that produce material for a report: LaTeX trees, and FIRST and FOLLOW sets."""

from collections.abc import Iterable

from skeleta.api.inputs import GrammarLike, load_grammar
from skeleta.api.nltk_objects import NltkTree, convert_from_nltk_tree
from skeleta.corpus.sentences import format_inline_sentence
from skeleta.grammar import Tree
from skeleta.grammar.analysis.lookahead_sets import LookaheadSets, compute_lookahead_sets
from skeleta.parsing.report import Report
from skeleta.render.latex import (
    iter_latex_figures,
    render_latex_document,
    render_latex_report,
    render_latex_tree,
)


def format_latex(source: Tree | NltkTree | Report | Iterable[Report]) -> str:
    r"""Return LaTeX for the `forest` package.

    Args:
        source: A tree, or one or more results of `parse`.

    Returns:
        For a tree, a `forest` environment. Otherwise a complete document with all the trees.

    Example:
        >>> print(skeleta.format_latex(skeleta.Tree("Price", ["$", skeleta.Tree("Number", ["5"])])))
        \begin{forest}
        [{Price}
          [{\$}]
          [{Number} [{5}]]]
        \end{forest}
    """
    if isinstance(source, Tree):
        return render_latex_tree(source)
    if isinstance(source, NltkTree):
        return render_latex_tree(convert_from_nltk_tree(source))
    reports = [source] if isinstance(source, Report) else source
    sections = (
        render_latex_report(format_inline_sentence(item.words), item, iter_latex_figures(item))
        for item in reports
    )
    return render_latex_document("".join(sections))


def compute_first_follow(grammar: GrammarLike) -> dict[str, LookaheadSets]:
    """Return the FIRST and FOLLOW set of each nonterminal.

    Args:
        grammar: The grammar to analyze.

    Returns:
        By name, a `LookaheadSets` with the word lists `first` and `follow`, and the Booleans
        `nullable` and `can_end`.

    Raises:
        SkeletaError: The grammar has a syntax error or no rules.

    Example:
        >>> skeleta.compute_first_follow("S -> 'a' S 'b' |")["S"]
        LookaheadSets(first=['a'], nullable=True, follow=['b'], can_end=True)
    """
    return compute_lookahead_sets(load_grammar(grammar))
