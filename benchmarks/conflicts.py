"""Conflicts of real Bison and Lark grammars beside Bison, and keystrokes in the largest ones."""

import shutil
import subprocess
from collections.abc import Iterator
from statistics import median
from tempfile import TemporaryDirectory

import skeleta
from benchmarks.harness import Row, build_duration_row, get_corpus_path, measure_seconds
from skeleta.lint import run_fast_checks


def measure_bison_seconds(name: str) -> float | None:
    """Return the time in which Bison generates the parser of `name`, if Bison is installed."""
    if not shutil.which("bison"):
        return None
    with TemporaryDirectory() as directory:
        command = ["bison", "--output=parser.c", get_corpus_path(name)]
        return measure_seconds(
            lambda: subprocess.run(command, cwd=directory, capture_output=True, check=True), 3
        )


def build_bison_row(task: str, name: str, max_ratio: float) -> Row:
    """Return a row that compares reading `name` and explaining all its conflicts with Bison."""
    reports = []
    seconds = measure_seconds(lambda: reports.append(skeleta.find_conflicts(get_corpus_path(name))))
    examples = [conflict.example for conflict in reports[0].conflicts]
    measured = f"{seconds:.2f} s"
    if examples:
        measured += f" for {len(examples) - examples.count(None)} of {len(examples)} examples"
    target = f"{max_ratio:g}× Bison's time"
    if (peer_seconds := measure_bison_seconds(name)) is None:
        return Row(task, measured, target)
    ratio = seconds / peer_seconds
    is_met = ratio <= max_ratio and None not in examples
    return Row(task, f"{measured} = {ratio:.2g}× Bison's time", target, is_met)


def measure_keystroke_seconds(name: str) -> float:
    """Return the median time to read `name` again and check it, for characters and line ends."""
    document = skeleta.load(get_corpus_path(name))
    durations = []

    def type_character(character: str) -> None:
        nonlocal document
        line = document.get_rule_origin(document.grammar.size.rules // 2).lhs.line
        lines = document.text.split("\n")
        lines[line - 1] += character
        document = document.reparse_text("\n".join(lines))
        run_fast_checks(document)

    for character in "    \n" * 3:
        durations.append(measure_seconds(lambda character=character: type_character(character)))
    return median(durations)


def iter_rows() -> Iterator[Row]:
    yield build_bison_row("Conflicts of postgres.y", "yacc/postgres.y", 2)
    yield build_bison_row("An example for each conflict of awk.y", "yacc/awk.y", 100)
    seconds = measure_seconds(lambda: skeleta.find_conflicts(get_corpus_path("lark/sqlite.lark")))
    yield build_duration_row("Conflicts of sqlite.lark, with examples", seconds, 5)
    for name in ("yacc/postgres.y", "lark/iec.lark"):
        task = f"A keystroke in {name.partition('/')[2]}"
        yield build_duration_row(task, measure_keystroke_seconds(name), 0.1)
