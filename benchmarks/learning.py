"""The learners and the equivalence check.

A learner's time runs from the grammar in memory to the teacher's last answer, so it includes the
teacher's work. Each large grammar runs in a new process, whose peak memory is reported.

LA is tried on the benchmark grammars in order of decreasing size, for a minute each, until it
finishes one. Most exceed its row limit, which is more than it can fill in a minute, and stop at
once. Both learners get the same teacher: LA asks one query at a time, and the sparse learner asks
in batches, which count as one query each. The sparse learner is also timed with a teacher that has
only the two basic queries. The sample grammars are learned from examples, with the grammar itself
answering in place of a person.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from types import SimpleNamespace
from typing import NamedTuple

from benchmarks.harness import (
    PROGRAMMING_LANGUAGES,
    SAMPLES_DIRECTORY,
    Row,
    build_duration_row,
    load_corpus_grammar,
    measure_reference_seconds,
    measure_seconds,
    read_benchmark_manifest,
    run_in_new_process,
)
from skeleta.automata import difference, find_weighted_difference
from skeleta.automata.minimization import minimum_automaton
from skeleta.budget import DEFAULT_BUDGET_SECONDS, Budget
from skeleta.grammar import Grammar
from skeleta.learning import (
    GrammarTeacher,
    LearningMethod,
    LearningResult,
    LearningSession,
    learn,
    learn_automaton,
    learn_table,
    read_examples,
)
from skeleta.syntax import read

_MAX_MEGABYTES = 1000
_MAX_QUERY_LEARNED_RULES = 2000
_LA_BUDGET_SECONDS = 60
_EXAMPLES_DIRECTORY = Path(__file__).parent / "examples"


class _LearningRun(NamedTuple):
    result: LearningResult
    seconds: float


def iter_rows() -> Iterator[Row]:
    manifest = read_benchmark_manifest()
    grammars = {
        entry["file"]: load_corpus_grammar(f"benchmark/{entry['file']}") for entry in manifest
    }
    reduced_names = [entry["file"] for entry in manifest if entry["reduced_nonterminals"]]
    yield from _iter_manifest_rows(grammars, reduced_names)
    yield _build_agreement_row(grammars)
    yield from _iter_example_rows()
    yield from _iter_large_grammar_rows()
    yield from _iter_equivalence_rows()
    yield from _iter_la_rows(grammars)


def _copy_without_caches(grammar: Grammar) -> Grammar:
    return Grammar(grammar.start, grammar.rules)


def _run_learner(grammar: Grammar) -> _LearningRun:
    start_time = perf_counter()
    teacher = GrammarTeacher(_copy_without_caches(grammar))
    result = learn_automaton(teacher, Budget(DEFAULT_BUDGET_SECONDS))
    return _LearningRun(result._replace(automaton=None), perf_counter() - start_time)


def _format_queries(result: LearningResult) -> str:
    return f"{result.membership_queries:,} + {result.equivalence_queries} queries"


def _format_outcome(result: LearningResult) -> str:
    if not result.finished:
        return "did not finish"
    method = _format_queries(result) if result.method is LearningMethod.QUERIES else "direct"
    return f"{result.states:,} states, {method}"


def _build_learning_row(task: str, run: _LearningRun, max_ratio: float) -> Row:
    row = build_duration_row(task, run.seconds, max_ratio)
    is_learned = run.result.finished and run.result.method is LearningMethod.QUERIES
    measured = f"{row.measured}, {_format_outcome(run.result)}"
    return row._replace(measured=measured, is_met=row.is_met and is_learned)


def _iter_manifest_rows(grammars: dict[str, Grammar], reduced_names: list[str]) -> Iterator[Row]:
    for language, name in PROGRAMMING_LANGUAGES.items():
        yield _build_learning_row(f"Learn {language} by queries", _run_learner(grammars[name]), 2)
    runs = [_run_learner(grammars[name]) for name in reduced_names]
    finished_count = sum(run.result.finished for run in runs)
    milliseconds = [1000 * run.seconds for run in runs]
    yield Row(
        f"Learn the {len(runs)} benchmark grammars with a reduced size",
        f"{finished_count} finish; median {median(milliseconds):.1f} ms, "
        f"maximum {max(milliseconds):,.0f} ms",
        "all finish",
        finished_count == len(runs),
    )


def _build_agreement_row(grammars: dict[str, Grammar]) -> Row:
    selected = [
        entry for entry in grammars.values() if len(entry.rules) <= _MAX_QUERY_LEARNED_RULES
    ]
    agreeing_count = 0
    for grammar in selected:
        result = learn_automaton(GrammarTeacher(grammar), Budget(DEFAULT_BUDGET_SECONDS))
        if result.method is LearningMethod.QUERIES:
            agreeing_count += result.automaton == minimum_automaton(grammar)
    return Row(
        f"Learn the {len(selected)} benchmark grammars of up to {_MAX_QUERY_LEARNED_RULES:,} rules",
        f"{agreeing_count} by queries, with the automaton of the direct construction",
        "all",
        agreeing_count == len(selected),
    )


def _iter_example_rows() -> Iterator[Row]:
    for name, is_interactive, maximum in ("astronomer.pcfg", False, 100), ("english.cfg", True, 25):
        path = SAMPLES_DIRECTORY / name
        grammar = read(path.read_text("utf-8")).grammar
        examples = read_examples((_EXAMPLES_DIRECTORY / f"{path.stem}.txt").read_text("utf-8"))
        session = LearningSession(examples, is_interactive=is_interactive)
        is_member = GrammarTeacher(grammar).member
        while question := session.find_question():
            answers = {skeleton: is_member(skeleton) for skeleton in question.skeletons}
            session.record_answers(question.kind.value, answers)
        is_exact = difference(session.build_grammar().grammar, grammar) is None
        answer_count, screen_count = len(session.teacher_answers), len(session.log.steps)
        yield Row(
            f"Learn {name} from {len(examples.skeletons)} examples",
            f"{answer_count} answers on {screen_count} screens, {'exact' if is_exact else 'wrong'}",
            f"{maximum} {'screens' if is_interactive else 'answers'}",
            is_exact and (screen_count if is_interactive else answer_count) <= maximum,
        )


def _iter_large_grammar_rows() -> Iterator[Row]:
    (result, seconds), megabytes = run_in_new_process(
        _run_learner, load_corpus_grammar("nltk/commandtalk.cfg")
    )
    ratio = seconds / measure_reference_seconds()
    yield Row(
        "Learn CommandTalk",
        f"{ratio:.1f} L, {megabytes} MB, {_format_outcome(result)}",
        "20 L, 1 GB",
        result.finished and ratio <= 20 and megabytes <= _MAX_MEGABYTES,
    )
    (result, seconds), megabytes = run_in_new_process(
        _run_learner, load_corpus_grammar("nltk/atis.cfg")
    )
    yield Row("Learn ATIS", f"{seconds:.1f} s, {megabytes} MB, {_format_outcome(result)}")

    # The 30th word is `a`, which a bottom-up automaton can check only by remembering 30 words.
    text = "".join(
        f"N{index} -> 'a' N{index - 1} | 'b' N{index - 1}\n" for index in range(29, 0, -1)
    )
    infeasible_grammars = {
        "the treebank": load_corpus_grammar("treebank/wsj.pcfg"),
        "2^30 states": read(f"{text}N0 -> 'a' Any\nAny -> 'a' Any | 'b' Any |").grammar,
    }
    for name, grammar in infeasible_grammars.items():
        (result, seconds), megabytes = run_in_new_process(_run_learner, grammar)
        yield Row(
            f"Learn {name}",
            f"{_format_outcome(result)}: {seconds:.1f} s, {megabytes} MB",
            f"stops within {DEFAULT_BUDGET_SECONDS:g} s and 1 GB",
            seconds <= DEFAULT_BUDGET_SECONDS + 1 and megabytes <= _MAX_MEGABYTES,
        )


def _iter_equivalence_rows() -> Iterator[Row]:
    for name in ("ATIS", "CommandTalk"):
        grammar = load_corpus_grammar(f"nltk/{name.lower()}.cfg")
        middle = len(grammar.rules) // 2
        edited = Grammar(grammar.start, grammar.rules[:middle] + grammar.rules[middle + 1 :])
        seconds = measure_seconds(partial(difference, grammar, edited))
        yield Row(
            f"Compare the skeletons of {name} and a copy without one rule", f"{seconds:.1f} s"
        )
    grammar = load_corpus_grammar("treebank/wsj.pcfg")
    seconds = sum(
        measure_seconds(partial(find_difference, grammar, _copy_without_caches(grammar)))
        for find_difference in (difference, find_weighted_difference)
    )
    yield Row("Compare the treebank with itself, with probabilities", f"{seconds:.1f} s")


def _run_la_on_largest_grammar(grammars: dict[str, Grammar]) -> tuple[str, _LearningRun]:
    """Return the name of the largest grammar that LA finishes within its budget, and that run."""
    for name, grammar in sorted(grammars.items(), key=lambda item: -len(item[1].rules)):
        start_time = perf_counter()
        alphabet = grammar.terminals + grammar.undefined_nonterminals
        result = learn_table(
            GrammarTeacher(grammar), alphabet, grammar.ranks, Budget(_LA_BUDGET_SECONDS)
        )
        if result.finished:
            return name, _LearningRun(result, perf_counter() - start_time)
    raise AssertionError("LA finished no grammar")


def _iter_la_rows(grammars: dict[str, Grammar]) -> Iterator[Row]:
    name, la_run = _run_la_on_largest_grammar(grammars)
    grammar = grammars[name]
    runs = [_run_learner(grammar) for _ in range(9)]
    result, seconds = runs[0].result, median(run.seconds for run in runs)
    yield Row(
        f"Sparse learner against LA, on {name} ({len(grammar.rules)} rules)",
        f"{la_run.seconds / seconds:,.0f}×: {1000 * seconds:.1f} ms and {_format_queries(result)}, "
        f"against {la_run.seconds:.1f} s and {_format_queries(la_run.result)}",
        "1,000×",
        result.states == la_run.result.states and la_run.seconds >= 1000 * seconds,
    )
    teacher = GrammarTeacher(grammar)
    basic_teacher = SimpleNamespace(member=teacher.member, counterexample=teacher.counterexample)
    start_time = perf_counter()
    result = learn(basic_teacher)
    seconds = perf_counter() - start_time
    measured = (
        f"{la_run.seconds / seconds:,.0f}×: {1000 * seconds:.1f} ms and {_format_queries(result)}"
    )
    yield Row("The same, one query at a time and without an initial sample", measured)
