"""Plain-text tables."""

from collections.abc import Container, Iterator, Sequence

lazy from rich.cells import cell_len

from skeleta.render.control_characters import escape_control_characters


def iter_table_lines(
    rows: Sequence[Sequence[str]], right_aligned_columns: Container[int] = ()
) -> Iterator[str]:
    """Yield `rows` with their columns aligned in a terminal, and control characters escaped."""
    escaped_rows = [list(map(escape_control_characters, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*escaped_rows, strict=True)]
    for row in escaped_rows:
        cells = []
        for index, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - cell_len(cell))
            cells.append(padding + cell if index in right_aligned_columns else cell + padding)
        yield "  ".join(cells).rstrip()
