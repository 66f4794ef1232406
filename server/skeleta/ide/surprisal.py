"""The surprisal of the words of an example, for its hover."""

from skeleta.budget import Budget
from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar
from skeleta.parsing.report import Report
from skeleta.parsing.surprisal import compute_prefix_probabilities
from skeleta.render import markdown
from skeleta.render.surprisal_table import list_surprisal_rows

_MAX_WORDS = 60
_MAX_SECONDS = 2


def describe_surprisal(
    grammar: Grammar, report: Report, start: str | None, budget: Budget
) -> list[str]:
    """Return one Markdown block, or none if the surprisal is undefined or slow to compute."""
    if not grammar.is_weighted or not 0 < len(report.words) <= _MAX_WORDS:
        return []
    share = budget.allocate_share(0.5, max_seconds=_MAX_SECONDS)
    try:
        prefixes = compute_prefix_probabilities(grammar, report.words, start, share)
    except SkeletaError:
        return []
    rows = list_surprisal_rows(report.words, prefixes, report.log_probability)
    entries = (f"{markdown.format_code_span(row.word)} {row.bits}" for row in rows if row.bits)
    return [f"**Surprisal in bits:** {' · '.join(entries)}"]
