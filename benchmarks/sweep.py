"""Each feature through each interface, on seeded grammars of 20, 500 and 30,000 rules.

A command is timed as a process. A Python call includes reading the text, in a process that has
imported skeleta. Features that take data get 100 sampled trees or their sentences, but `parse` and
`train` get one sentence. An editor request is timed after the analyses have finished, as a median
of three. Searches have their default budgets, so a time near 5 s for `check`, or 30 s, is that
budget.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import skeleta
from benchmarks.commands import Workload, generate_workload, run_commands
from benchmarks.editing_session import choose_symbol_positions, measure_keystrokes, measure_save
from benchmarks.harness import Row, measure_seconds
from tests.lsp.editor import LspClient

type _Timings = Iterator[tuple[str, float]]

_RULE_COUNTS = 20, 500, 30_000


def iter_rows() -> Iterator[Row]:
    workloads = list(map(generate_workload, _RULE_COUNTS))
    sizes = " / ".join(f"{rule_count:,}" for rule_count in _RULE_COUNTS)
    for iter_timings in (_iter_command_timings, _iter_api_timings, _iter_editor_timings):
        columns = [dict(iter_timings(workload)) for workload in workloads]
        for task in columns[0]:
            milliseconds = " / ".join(f"{column[task] * 1000:,.0f}" for column in columns)
            yield Row(f"{task}, {sizes} rules", f"{milliseconds} ms")


def _iter_command_timings(workload: Workload) -> _Timings:
    for task, result in run_commands(workload).items():
        yield f"`skeleta {task}`", result.require_exit_code(0, 1, 3).seconds


def _iter_api_timings(workload: Workload) -> _Timings:
    text, edited_text = workload.data.decode(), workload.edited_data.decode()
    weighted_text = workload.weighted_data.decode()
    sentences, trees = workload.sentences, workload.trees
    functions: dict[str, Callable[[], object]] = {
        "check": lambda: skeleta.check(text),
        "minimize": lambda: skeleta.minimize(text),
        "minimize(only=)": lambda: skeleta.minimize(text, only=[1]),
        "learn": lambda: skeleta.learn(text),
        "learn_from_examples": lambda: skeleta.learn_from_examples(trees),
        "decide_ambiguity": lambda: skeleta.decide_ambiguity(text),
        "find_conflicts": lambda: skeleta.find_conflicts(text),
        "compare": lambda: skeleta.compare(text, edited_text),
        "convert(to='lark')": lambda: skeleta.convert(text, to="lark"),
        "convert(to='gbnf')": lambda: skeleta.convert(text, to="gbnf"),
        "draw_diagram": lambda: skeleta.draw_diagram(text, format="html"),
        "generate": lambda: list(islice(skeleta.generate(text), 10)),
        "generate(cover=)": lambda: list(skeleta.generate(text, cover=True)),
        "parse": lambda: skeleta.parse(text, sentences[0]),
        "parse(surprisal=)": lambda: skeleta.parse(weighted_text, sentences[0], surprisal=True),
        "measure_coverage": lambda: skeleta.measure_coverage(text, sentences=sentences),
        "grade_grammars": lambda: skeleta.grade_grammars([text], sentences=sentences),
        "evaluate": lambda: skeleta.evaluate(text, trees),
        "train": lambda: skeleta.train(text, sentences=sentences[:1]),
    }
    for name, function in functions.items():
        # The API caches the last few texts, so each call gets different ones.
        text, edited_text, weighted_text = f"{text}\n", f"{edited_text}\n", f"{weighted_text}\n"
        with warnings.catch_warnings(action="ignore"):  # Conversions list the names that change.
            seconds = measure_seconds(function)
        yield f"`skeleta.{name}`", seconds


def _iter_editor_timings(workload: Workload) -> _Timings:
    text, sentence = workload.data.decode(), workload.sentences[0]
    with LspClient() as client:
        document = client.open_document(text)
        document.wait_until_idle()
        [position] = choose_symbol_positions(text, 1)
        yield "Editor: keystroke", max(measure_keystrokes(document, [position]))
        yield "Editor: save to all analyses", measure_save(document)
        position = {**position, "line": position["line"] + 1}  # measure_save inserted a line.
        location = {"position": position, "range": {"start": position, "end": position}}
        params_by_method = {
            "hover": location,
            "completion": location,
            "references": {**location, "context": {"includeDeclaration": True}},
            "codeAction": {**location, "context": {"diagnostics": []}},
            "rename": {**location, "newName": "Renamed"},
            "documentSymbol": {},
            "semanticTokens/full": {},
            "formatting": {"options": {"tabSize": 4, "insertSpaces": True}},
            "skeleta/preview": {"sentence": sentence},
            "skeleta/generate": {},
            "skeleta/coverage": {},
            "skeleta/suggestion": {"only": [1]},
        }
        for method, params in params_by_method.items():
            send_request = partial(document.request, method, **params)
            yield f"Editor: {method}", measure_seconds(send_request, repeat_count=3)
        examples = "\n".join(map(str, workload.trees))
        send_request = partial(client.request, "skeleta/learn", examples=examples)
        yield "Editor: skeleta/learn", measure_seconds(send_request, repeat_count=3)
