"""The fast lint checks, without the protocol.

A keystroke appends a character to a name in the second quarter of the file. The file is reread
incrementally, which is not timed, and checked with the server's garbage collector setting. The
scaling row checks a newly read grammar of seeded random rules.
"""

from collections.abc import Iterator
from functools import partial
from random import Random

import lark
from lark.parsers.grammar_analysis import calculate_sets

from benchmarks.harness import (
    Row,
    build_duration_row,
    compute_95th_percentile,
    load_corpus_grammar,
    measure_seconds,
    read_corpus_text,
)
from skeleta.gc_tuning import raise_gc_threshold
from skeleta.grammar import Symbol, Terminal
from skeleta.grammar.analysis.first_follow import compute_first_set, compute_follow_set
from skeleta.grammar.analysis.first_follow_table import compute_first_follow_table
from skeleta.lint import run_fast_checks
from skeleta.syntax import Document, read
from skeleta.text.edit import Edit
from skeleta.text.span import Span

_KEYSTROKE_COUNT = 40


def iter_rows() -> Iterator[Row]:
    for name, path in ("CommandTalk", "nltk/commandtalk.cfg"), ("treebank", "treebank/wsj.pcfg"):
        check_seconds, set_seconds = _measure_keystrokes(read(read_corpus_text(path)))
        sample = f"{name}, 95th percentile of {_KEYSTROKE_COUNT}"
        yield build_duration_row(f"Fast checks after a keystroke, {sample}", check_seconds, 0.05)
        if name == "CommandTalk":
            yield build_duration_row(
                f"FIRST and FOLLOW after a keystroke, {sample}", set_seconds, 0.02
            )
    small_seconds, large_seconds = (
        measure_seconds(partial(run_fast_checks, _generate_document(rule_count)))
        for rule_count in (30_000, 300_000)
    )
    measured = f"{small_seconds:.2f} s and {large_seconds:.2f} s"
    yield Row("Fast checks, 30,000 and 300,000 rules", measured)
    yield _measure_first_follow_table()


def _measure_first_follow_table() -> Row:
    grammar = load_corpus_grammar("nltk/commandtalk.cfg")

    def convert_symbol(symbol: Symbol) -> lark.grammar.Symbol:
        if isinstance(symbol, Terminal):
            return lark.grammar.Terminal(symbol.word)
        return lark.grammar.NonTerminal(symbol)

    lark_rules = [
        lark.grammar.Rule(convert_symbol(rule.lhs), list(map(convert_symbol, rule.rhs)))
        for rule in grammar.rules
    ]
    lark_seconds = measure_seconds(partial(calculate_sets, lark_rules))
    seconds = measure_seconds(partial(compute_first_follow_table, grammar))
    measured = f"{lark_seconds / seconds:.0f}×: {seconds:.2f} s against {lark_seconds:.1f} s"
    task = "All FIRST and FOLLOW sets of CommandTalk, against Lark"
    return Row(task, measured, "5×", lark_seconds >= 5 * seconds)


@raise_gc_threshold()
def _measure_keystrokes(document: Document) -> tuple[float, float]:
    """Return the 95th percentile of the checks, and of one nonterminal's FIRST and FOLLOW sets."""
    rules = document.grammar.rules
    rule_index = next(
        index
        for index in range(len(rules) // 4, len(rules))
        if isinstance(rules[index].rhs[0], str)
    )
    check_durations, set_durations = [], []
    for _ in range(_KEYSTROKE_COUNT + 1):
        position = document.get_rule_origin(rule_index).symbols[0].end
        document = document.reparse([Edit(Span(*position, *position), "x")])
        check_durations.append(measure_seconds(partial(run_fast_checks, document)))
        set_durations.append(
            sum(
                measure_seconds(partial(compute_set, document.grammar, rules[rule_index].lhs))
                for compute_set in (compute_first_set, compute_follow_set)
            )
        )
    # The first keystroke fills the caches that opening the file fills in the editor.
    return compute_95th_percentile(check_durations[1:]), compute_95th_percentile(set_durations[1:])


def _generate_document(rule_count: int) -> Document:
    name_count = rule_count // 4
    draw_index = partial(Random(0).randrange, name_count)
    lines = (
        f"N{index} -> 'w{draw_index()}' | N{draw_index()} N{(index + 1) % name_count}"
        f" | 'w{draw_index()}' N{draw_index()} | N{index} 'x'"
        for index in range(name_count)
    )
    return read("\n".join(lines))
