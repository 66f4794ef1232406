"""The parse preview: the trees of a sentence, or the trace of a search for one."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.corpus.sentences import split_inline_sentence
from skeleta.grammar import Tree
from skeleta.ide.incomplete_grammar import GrammarDefect, find_grammar_defect
from skeleta.parsing.forest.tree_difference import describe_tree_differences
from skeleta.parsing.report import RankedParse, Report, analyze_sentence
from skeleta.parsing.trace import TraceStep, iter_trace_steps
from skeleta.parsing.trace_strategy import TraceStrategy
from skeleta.render import Theme, render_svg_tree
from skeleta.syntax import Document

_MAX_DIFFERENCES = 8
_MAX_TRACE_STEPS = 2_000
_MAX_IMAGE_SIZE = 20_000, 10_000


class RenderedParse(NamedTuple):
    """A parse and its image. `rank` counts from 0 for the most probable parse."""

    rank: int
    parse: RankedParse
    svg: str


class Preview(NamedTuple):
    """The result of parsing a sentence.

    Attributes:
        report: The parser's report, without its `parses`. It has no `failure` if there is a
            `defect`, because the missing rules may be the cause.
        parses: The requested parses.
        repair_svg: The image of the closest sentence that parses, if the report has one.
        rule_indices: The rules that occur in the images, in ascending order.
        defect: If set, the tree count of `report` is only a lower bound.
        choices: Where the two requested parses differ or, for one, the main choice points.
    """

    report: Report
    parses: list[RenderedParse]
    repair_svg: str | None
    rule_indices: list[int]
    defect: GrammarDefect | None
    choices: Sequence[str] = ()

    @property
    def is_undecided(self) -> bool:
        """Whether the sentence has no tree, but may have one once the grammar is complete."""
        return self.defect is not None and self.report.count == 0


class Trace(NamedTuple):
    """The first steps of a search. With a `defect`, a final rejection is inconclusive."""

    steps: list[TraceStep]
    is_truncated: bool
    defect: GrammarDefect | None


def compute_preview(
    document: Document,
    budget: Budget,
    sentence: str,
    start: str | None = None,
    ranks: Sequence[int] = (0,),
    theme: Theme = Theme.LIGHT,
) -> Preview:
    """Parse `sentence` from `start`, and render the parses with the given `ranks`.

    A rank past the last parse selects the last parse, and no parse is rendered twice. If two
    parses are rendered, each is highlighted where it differs from the other.
    """
    defect = find_grammar_defect(document, start)
    report = analyze_sentence(
        document.grammar,
        split_inline_sentence(sentence, document.tokenizer),
        start,
        top=max(ranks) + 1,
        budget=budget,
        printer=document.printer,
    )
    if defect:
        report = report._replace(failure=None)
    if report.failure and report.failure.closest:
        tree = report.failure.closest.tree
        svg = render_svg_tree(tree, theme, max_size=_MAX_IMAGE_SIZE).svg
        return Preview(report, [], svg, _collect_rule_indices([tree]), defect)
    parses = _render_parses(report.parses, ranks, theme)
    rule_indices = _collect_rule_indices([rendered.parse.tree for rendered in parses])
    choices = report.choices
    if len(parses) == 2:
        choices = describe_tree_differences(parses[0].parse.tree, parses[1].parse.tree)
    choices = choices[:_MAX_DIFFERENCES]
    return Preview(report._replace(parses=()), parses, None, rule_indices, defect, choices)


def _render_parses(
    parses: Sequence[RankedParse], ranks: Sequence[int], theme: Theme
) -> list[RenderedParse]:
    if not parses:
        return []
    distinct_ranks = list(dict.fromkeys(min(rank, len(parses) - 1) for rank in ranks))
    rendered_parses = []
    for rank, other_rank in zip(distinct_ranks, reversed(distinct_ranks), strict=True):
        comparison_tree = parses[other_rank].tree if other_rank != rank else None
        image = render_svg_tree(
            parses[rank].tree, theme, comparison_tree=comparison_tree, max_size=_MAX_IMAGE_SIZE
        )
        rendered_parses.append(RenderedParse(rank, parses[rank], image.svg))
    return rendered_parses


def _collect_rule_indices(trees: Sequence[Tree]) -> list[int]:
    nodes = (node for tree in trees for node in tree.iter_preorder() if isinstance(node, Tree))
    return sorted({node.rule_index for node in nodes if node.rule_index >= 0})


def compute_trace(
    document: Document,
    budget: Budget,
    sentence: str,
    start: str | None,
    strategy: TraceStrategy,
    max_steps: int = _MAX_TRACE_STEPS,
) -> Trace:
    """Return up to `max_steps` steps of a search for a tree of `sentence`."""
    words = split_inline_sentence(sentence, document.tokenizer)
    step_iterator = iter_trace_steps(
        document.grammar, words, start, strategy, budget=budget, printer=document.printer
    )
    steps = list(islice(step_iterator, max_steps))
    is_truncated = next(step_iterator, None) is not None
    return Trace(steps, is_truncated, find_grammar_defect(document, start))
