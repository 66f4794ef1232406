"""Format the rounds of LA for `skeleta learn --trace`."""

from collections.abc import Iterator, Sequence

from skeleta.learning.learners.observation_table import LearningRound, ObservationTable, RowLabel
from skeleta.text.messages import format_count

_MAX_PRINTED_ROWS = 30
"""The limit for S and for X(S). If a section has more rows, rows of zeros are only counted."""

_TITLE_WIDTH = 5


def format_round(learning_round: LearningRound) -> Iterator[str]:
    """Yield the lines for one round: its repairs, the table, and the teacher's reply.

    The table changes in the next round, so consume the lines within the `on_round` callback.
    """
    table = learning_round.table
    headings = [f"e{number}" for number in range(1, len(table.E) + 1)]
    columns = [f"{heading} = {context}" for heading, context in zip(headings, table.E, strict=True)]
    yield f"Round {learning_round.number}"
    yield from learning_round.repairs
    yield f"E: {', '.join(columns)}"
    yield " " * _TITLE_WIDTH + " ".join(headings)
    yield from _iter_section_lines(table, "S", list(table.S), headings)
    yield from _iter_section_lines(table, "X(S)", list(table.iter_extensions()), headings)

    states = format_count(learning_round.state_count, "live state")
    counterexample = learning_round.counterexample
    reply = "yes" if counterexample is None else f"no, counterexample {counterexample}"
    yield f"Closed and consistent. Conjecture with {states}: {reply}."
    yield ""


def _iter_section_lines(
    table: ObservationTable, title: str, labels: Sequence[RowLabel], headings: Sequence[str]
) -> Iterator[str]:
    nonzero_labels = [label for label in labels if table.get_row(label)]
    is_truncated = len(labels) > _MAX_PRINTED_ROWS
    printed_labels = nonzero_labels[:_MAX_PRINTED_ROWS] if is_truncated else labels
    for label in printed_labels:
        row = table.get_row(label)
        cells = [f"{row >> index & 1:>{len(heading)}}" for index, heading in enumerate(headings)]
        yield f"{title:{_TITLE_WIDTH}}{' '.join(cells)}  {table.build_skeleton(label)}"
        title = ""
    if is_truncated:
        summary = f"{format_count(len(labels) - len(nonzero_labels), 'row')} of zeros"
        if omitted_count := len(nonzero_labels) - len(printed_labels):
            summary = f"{format_count(omitted_count, 'more row')}, {summary}"
        yield f"{title:{_TITLE_WIDTH}}and {summary}"
