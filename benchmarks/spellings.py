"""Reading the other spellings of NLTK's notation, beside reading the same rules in NLTK's own.

Times are CPU times, as the best of five alternating runs. They include the syntax errors and the
assumptions that every command reports. Each text has one rule per line. A `.gr` file cannot quote
its words, so each terminal is replaced by a plain word in every spelling.
"""

import gc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import Row, load_corpus_grammar, measure_cpu_seconds
from skeleta.gc_tuning import raise_gc_threshold
from skeleta.grammar import Grammar, Terminal
from skeleta.syntax import SourceInfo, read_source_file

_MAX_RATIO = 2
_UNWEIGHTED_FORMATS = {"`→`": "{lhs} → {rhs}", "`::=` and `<name>`": "<{lhs}> ::= {bracketed_rhs}"}
_WEIGHTED_FORMATS = {
    "bare weights": "{lhs} -> {rhs} {weight:.9f}",
    "leading weights": "{weight:.9f} {lhs} --> {rhs}",
    "`.gr`": "{count}\t{lhs}\t{unquoted_rhs}",
}


def iter_rows() -> Iterator[Row]:
    for name, path, nltk_format, formats in (
        ("CommandTalk", "nltk/commandtalk.cfg", "{lhs} -> {rhs}", _UNWEIGHTED_FORMATS),
        ("the treebank", "treebank/wsj.pcfg", "{lhs} -> {rhs} [{weight:.9f}]", _WEIGHTED_FORMATS),
    ):
        grammar = load_corpus_grammar(path)
        nltk_text = _format_rules(grammar, nltk_format)
        for spelling, line_format in formats.items():
            file_name = "a.gr" if spelling == "`.gr`" else "a.pcfg"
            files = (nltk_text, "a.pcfg"), (_format_rules(grammar, line_format), file_name)
            runs = [[_measure_reading(grammar, *file) for file in files] for _ in range(5)]
            nltk_seconds, seconds = map(min, zip(*runs, strict=True))
            ratio = seconds / nltk_seconds
            yield Row(
                f"Reading {name} with {spelling}",
                f"{seconds * 1000:,.0f} ms = {ratio:.1f}× NLTK's notation",
                f"at most {_MAX_RATIO}×",
                ratio <= _MAX_RATIO,
            )


@raise_gc_threshold()
def _measure_reading(grammar: Grammar, text: str, file_name: str) -> float:
    gc.collect()
    return measure_cpu_seconds(partial(_read_text, text, file_name, len(grammar.rules)), 1)


def _read_text(text: str, file_name: str, rule_count: int) -> tuple[str, ...]:
    [document] = read_source_file(text, SourceInfo(path=Path(file_name))).documents
    assert not document.errors and len(document.grammar.rules) == rule_count
    return document.assumptions


def _format_rules(grammar: Grammar, line_format: str) -> str:
    words = {terminal: f"w{index}" for index, terminal in enumerate(grammar.terminals)}
    lines = []
    for lhs, rhs, weight in grammar.rules:
        symbols = [f"'{words[item]}'" if isinstance(item, Terminal) else item for item in rhs]
        line = line_format.format(
            lhs=lhs,
            rhs=" ".join(symbols),
            bracketed_rhs=" ".join(item if item[0] == "'" else f"<{item}>" for item in symbols),
            unquoted_rhs=" ".join(item.strip("'") for item in symbols),
            weight=weight,
            count=1 + int((weight or 0) * 10_000),
        )
        lines.append(line)
    return "\n".join(lines)
