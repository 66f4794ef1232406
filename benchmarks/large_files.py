"""Editor requests whose work is proportional to a large file, directly after an edit.

Each row is the median of several edits, through a running server whose analyses have almost no
budget. The client cannot resolve code actions, and can apply edits.
"""

from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.editing_session import LspPosition, choose_symbol_positions, measure_keystrokes
from benchmarks.harness import Row, measure_reference_seconds, measure_seconds, read_corpus_text
from benchmarks.synthetic import generate_grammar_text
from tests.lsp.editor import FULL_CAPABILITIES, ClientDocument, LspClient

_EDIT_COUNT = 5
_CAPABILITIES = {
    "textDocument": FULL_CAPABILITIES["textDocument"] | {"codeAction": {}},
    "workspace": {"applyEdit": True},
}


def iter_rows() -> Iterator[Row]:
    commandtalk = read_corpus_text("nltk/commandtalk.cfg")
    words = " | ".join(f"'w{index}'" for index in range(100_000))
    for name, text, methods in (
        ("CommandTalk", commandtalk, ("hover", "codeAction")),
        ("CommandTalk with one operator", f"{commandtalk}\nList -> 'a'* 'b'\n", ("hover",)),
        ("30,000 rules", generate_grammar_text(30_000), ("semanticTokens/full", "documentSymbol")),
        ("a line of 100,000 alternatives", f"Word -> Word Word | {words}\n", ("hover",)),
    ):
        with LspClient(_CAPABILITIES, settings={"budget": 0.01}) as client:
            document = client.open_document(text)
            document.wait_until_idle()
            positions = choose_symbol_positions(text, _EDIT_COUNT)
            durations = measure_keystrokes(document, positions)
            yield _build_row(f"Keystroke to diagnostics in {name}", durations)
            for method in methods:
                durations = [_measure_request(document, method, item) for item in positions]
                yield _build_row(f"First `{method}` after an edit of {name}", durations)


def _measure_request(document: ClientDocument, method: str, position: LspPosition) -> float:
    measure_keystrokes(document, [position])
    params = {"range": {"start": position, "end": position}, "context": {"diagnostics": []}}
    return measure_seconds(partial(document.request, method, position=position, **params))


def _build_row(task: str, durations: list[float]) -> Row:
    seconds = median(durations)
    return Row(task, f"{seconds * 1000:,.0f} ms = {seconds / measure_reference_seconds():.3g} L")
