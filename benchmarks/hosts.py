"""Keystrokes in Python files of 2,000 lines, from the change to its diagnostics."""

import argparse
import inspect
from collections.abc import Iterator

from benchmarks.editing_session import choose_symbol_positions, measure_keystrokes
from benchmarks.harness import Row, build_duration_row, compute_95th_percentile, read_corpus_text
from tests.lsp.editor import LspClient

_LINE_COUNT = 2_000


def iter_rows() -> Iterator[Row]:
    with LspClient() as client:
        for rule_line_count in (100, _LINE_COUNT - 3):
            grammar_code = _build_grammar_code(rule_line_count)
            other_lines = inspect.getsource(argparse).split("\n")
            other_code = "\n".join(other_lines[: _LINE_COUNT - grammar_code.count("\n")])
            document = client.open_document(grammar_code + other_code, language_id="python")
            document.wait_for_diagnostics()
            durations = measure_keystrokes(document, choose_symbol_positions(grammar_code, 30))
            document.close()
            task = (
                f"Keystroke to diagnostics in {_LINE_COUNT:,} lines of Python, "
                f"{rule_line_count:,} of them rules, 95th percentile of {len(durations)}"
            )
            yield build_duration_row(task, compute_95th_percentile(durations), 0.1)


def _build_grammar_code(rule_line_count: int) -> str:
    """Return Python code that loads the first rules of ATIS from an indented string."""
    rules = [line for line in read_corpus_text("nltk/atis.cfg").split("\n") if " -> " in line]
    text = "".join(f"    {rule}\n" for rule in rules[:rule_line_count])
    return f'text = """\n{text}"""\ngrammar = nltk.CFG.fromstring(text)\n'
