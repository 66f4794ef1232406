"""The work of `skeleta parse` on one sentence. It is picklable, so that workers can run it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.output import parse_report
from skeleta.cli.output.output_budget import OutputBudget
from skeleta.corpus.sentences import SentenceLine, format_inline_sentence
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.parsing import TaggedToken, read_tagged
from skeleta.parsing.report import Report, analyze_sentence
from skeleta.parsing.surprisal import compute_prefix_probabilities
from skeleta.parsing.trace import TraceStep, iter_trace_steps
from skeleta.parsing.trace_strategy import TraceStrategy
from skeleta.render import (
    Theme,
    escape_control_characters,
    format_expectation,
    format_parse_headline,
)
from skeleta.syntax import Document
lazy from skeleta.cli.output.json_output import format_json
lazy from skeleta.corpus.bracketed_output import format_treebank_line
lazy from skeleta.render.latex import iter_latex_figures, render_latex_report, render_latex_section
lazy from skeleta.training.label_mapping import map_tagged_tokens

OMITTED_TREES_MESSAGE = "the time budget ran out before all trees were formatted"


class SentenceResult(NamedTuple):
    """The result for one line of a sentence file. `output` is ready to print."""

    output: str
    exit_code: ExitCode
    log_probability: float | None = None


@dataclass(frozen=True, kw_only=True)
class ParseJob:
    """A grammar and the options of `skeleta parse`.

    `is_detailed` selects the full report of each sentence instead of one summary row.
    `is_one_line_per_sentence` selects the form of the `brackets` format that evalb reads.
    """

    file_name: str
    document: Document
    start: str
    max_trees: int
    is_tagged: bool
    has_surprisal: bool
    trace_strategy: TraceStrategy | None
    max_trace_steps: int
    is_detailed: bool
    is_one_line_per_sentence: bool
    output_format: str
    theme: Theme
    budget_seconds: float

    def analyze_words(self, words: Sequence[str], budget: Budget) -> tuple[Report, list[TraceStep]]:
        """Parse `words`, and trace the parse if `trace_strategy` is set."""
        grammar, printer = self.document.grammar, self.document.printer
        tokens: Sequence[str | TaggedToken] = words
        if self.is_tagged:
            tokens = map_tagged_tokens(read_tagged(words), grammar)
        shows_trees = self.is_detailed or self.output_format != "text"
        report = analyze_sentence(
            grammar,
            tokens,
            self.start,
            top=self.max_trees if shows_trees else 0,
            budget=budget,
            detailed=self.is_detailed,
            printer=printer,
        )
        if self.has_surprisal:
            prefixes = compute_prefix_probabilities(grammar, words, self.start, budget)
            report = report._replace(prefixes=prefixes)
        if self.trace_strategy is None:
            return report, []
        trace_budget = budget.allocate_share(0.5)  # Formatting the steps takes the other half.
        steps = iter_trace_steps(
            grammar, tokens, self.start, self.trace_strategy, trace_budget, printer=printer
        )
        return report, list(islice(steps, self.max_trace_steps))

    def iter_output_lines(
        self,
        report: Report,
        steps: Sequence[TraceStep],
        output_budget: OutputBudget,
        **extra_fields: object,
    ) -> Iterator[str]:
        """Yield `report` and `steps` in `output_format`. `extra_fields` are added to JSON."""
        match self.output_format:
            case "json":
                fields = parse_report.build_report_json(self.document, report, output_budget)
                fields |= extra_fields
                if output_budget.is_exceeded:
                    fields["undecided"] = OMITTED_TREES_MESSAGE
                yield format_json(fields | parse_report.build_trace_json(steps))
            case "brackets" if self.is_one_line_per_sentence:
                best_tree = report.parses[0].tree if report.parses else None
                yield escape_control_characters(format_treebank_line(best_tree))
            case "latex":
                sentence = format_inline_sentence(report.words, self.document.tokenizer)
                figures = iter_latex_figures(report, output_budget.budget)
                yield render_latex_report(sentence, report, output_budget.collect_results(figures))
            case "brackets":
                yield from output_budget.collect_results(
                    parse_report.iter_bracketed_trees(
                        self.document.grammar, report, output_budget.budget
                    )
                )
            case "svg":
                yield parse_report.render_report_svg(
                    self.document, report, self.theme, output_budget
                )
            case _:
                yield from parse_report.iter_trace_lines(steps, report.words)
                yield from parse_report.iter_report_lines(
                    self.file_name, self.document, report, output_budget
                )
                if report.prefixes:
                    yield from ["", *parse_report.iter_surprisal_lines(report)]

    def check_sentence_line(self, sentence: SentenceLine) -> SentenceResult:
        """Parse one line of a sentence file, and compare the result with its expectation."""
        budget = Budget(self.budget_seconds)
        try:
            report, steps = self.analyze_words(sentence.words, budget)
        except (OutOfBudgetError, LimitError) as error:
            return SentenceResult(self._format_undecided(sentence, str(error)), ExitCode.UNDECIDED)
        output_budget = OutputBudget(budget.remaining_seconds, self.budget_seconds)
        passed = report.satisfies_expectation(
            True if sentence.expected is None else sentence.expected
        )
        lines: list[str] = []
        if self.output_format != "text":
            lines += self.iter_output_lines(
                report, steps, output_budget, line=sentence.line + 1, passed=passed
            )
        else:
            description = self._describe_result(sentence, report, passed)
            lines.append(self._format_row(sentence, "ok" if passed else "FAIL", description))
            if self.is_detailed:
                lines += ["", *self.iter_output_lines(report, steps, output_budget), ""]
            else:
                lines += (f"{'':10}{line}" for line in parse_report.iter_surprisal_lines(report))
        if output_budget.is_exceeded:
            output = self._format_undecided(sentence, OMITTED_TREES_MESSAGE)
            return SentenceResult(output, ExitCode.UNDECIDED)
        output = "".join(f"{line}\n" for line in lines)
        exit_code = ExitCode.SUCCESS if passed else ExitCode.NEGATIVE
        return SentenceResult(output, exit_code, report.log_probability)

    def _describe_result(self, sentence: SentenceLine, report: Report, passed: bool) -> str:
        """An expected rejection also gets its reason, since that may be the wrong one."""
        description = format_parse_headline(report)
        if not passed and sentence.expected is not None:
            description = f"expected {format_expectation(sentence.expected)}, found {description}"
        if report.failure and not self.is_detailed:
            description += f": {report.failure.message}"
        return description

    def _format_undecided(self, sentence: SentenceLine, reason: str) -> str:
        if self.output_format == "brackets":
            return f"{format_treebank_line(None)}\n" if self.is_one_line_per_sentence else ""
        if self.output_format == "latex":
            text = format_inline_sentence(sentence.words, self.document.tokenizer)
            return render_latex_section(text, f"undecided: {reason}")
        if self.output_format == "text":
            return self._format_row(sentence, "?", f"undecided: {reason}") + "\n"
        empty_report = Report(sentence.words, 0, None)
        fields = parse_report.build_report_json(self.document, empty_report, OutputBudget(0, 0))
        fields |= {"count": None, "line": sentence.line + 1, "passed": None, "undecided": reason}
        return format_json(fields) + "\n"

    def _format_row(self, sentence: SentenceLine, verdict: str, description: str) -> str:
        text = format_inline_sentence(sentence.words, self.document.tokenizer)
        row = f"{verdict:<4} {sentence.line + 1:>3}  {text}  →  {description}"
        return escape_control_characters(row)
