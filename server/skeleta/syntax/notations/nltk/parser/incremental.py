"""The parse state of a file, built by the stages that the package docstring lists."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence, Set
from fractions import Fraction
from itertools import compress, count
from operator import attrgetter

from skeleta.grammar import Rule, Symbol
from skeleta.syntax.notations.nltk.dialect import Dialect, infer_dialect
from skeleta.syntax.notations.nltk.parser.deviations import StatementDeviations, find_deviations
from skeleta.syntax.notations.nltk.parser.fast_path import build_rule
from skeleta.syntax.notations.nltk.parser.lexer import SourceToken
from skeleta.syntax.notations.nltk.parser.lowering import ResolvedStatement, lower_statement
from skeleta.syntax.notations.nltk.parser.relative_weights import (
    NormalizedRules,
    normalize_relative_weights,
)
from skeleta.syntax.notations.nltk.parser.rescan import (
    EMPTY_FILE,
    ScannedFile,
    StatementChange,
    rescan_file,
)
from skeleta.syntax.notations.nltk.parser.resolver import SymbolResolver
from skeleta.syntax.notations.nltk.parser.statement import (
    ScannedStatement,
    Spelling,
    parse_statement,
)

_MAX_SEARCHED_NAMES = 8
"""If more definitions than this change, lowering everything is faster than searching for uses."""


class NltkParse:
    """The statements of a file and their rules.

    Attributes:
        extension: The lowercase file extension, such as ".gr", or "".
        statements: For each line, the statement that starts there or `NO_STATEMENT`.
        trivia_lines: The sorted non-empty lines on which no statement starts.
        rules: For each line, the valid rules of the statement that starts there.
        weight_totals: If weights are relative, the sum of the written weights of each nonterminal,
            by which the weights in `rules` are divided. Otherwise empty.
        tokenized_statements: The first line and the content of each statement whose rules are built
            from its tokens. They include all statements with an error.
    """

    def __init__(
        self, text: str, previous: NltkParse | None, extension: str = "", *, is_strict: bool = False
    ) -> None:
        """Parse `text`, reusing the results of `previous` that the differences do not affect.

        If `is_strict`, an unquoted symbol is always a nonterminal, as it is for NLTK.
        """
        scan, change = rescan_file(text, previous._scan if previous else EMPTY_FILE)
        dialect = infer_dialect(scan, extension, is_strict=is_strict)
        lowered = _lower_file(scan, dialect, change, previous._lowered if previous else None)
        if dialect.has_relative_weights:
            previous_groups = previous._normalized.groups if previous else {}
            normalized = normalize_relative_weights(lowered.rules, previous_groups)
        else:
            normalized = NormalizedRules(lowered.rules, {})

        self._scan: ScannedFile = scan
        self._lowered: _LoweredFile = lowered
        self._normalized: NormalizedRules = normalized
        self.text = text
        self.extension = extension
        self.lines: list[str] = scan.lines
        self.statements: list[ScannedStatement] = scan.statements
        self.trivia_lines: list[int] = scan.trivia_lines
        self.dialect: Dialect = dialect
        self.resolver: SymbolResolver = lowered.resolver
        self.rules: list[tuple[Rule, ...]] = normalized.rules
        self.weight_totals: dict[str, Fraction] = {
            lhs: group.total for lhs, group in normalized.groups.items()
        }
        self.tokenized_statements: list[tuple[int, ResolvedStatement]] = [
            (line, lowered.resolve_statement(line)) for line in lowered.list_tokenized_lines()
        ]

    @property
    def rule_statement_count(self) -> int:
        """The number of statements that have a left-hand side."""
        return self._scan.lhs_counts.total()

    def iter_rule_lines(self) -> Iterator[int]:
        """Yield the first line of each statement that has a left-hand side."""
        return self._scan.iter_rule_lines()

    def iter_rhs_tokens(self) -> Iterator[SourceToken]:
        """Yield the tokens of all right-hand sides, with spans in file coordinates."""
        for line in self.iter_rule_lines():
            statement = self.resolve_statement(line)
            if statement.alternatives:
                rhs_start = statement.alternatives[0].token_indices.start
                for token in statement.syntax.tokens[rhs_start:]:
                    yield token._replace(span=token.span.shift_lines(line))

    def find_statement_line(self, line: int) -> int:
        """Return the first line of the statement that contains `line`, or `line` if none does."""
        tokenized_lines = self._scan.tokenized_lines
        if index := bisect_left(tokenized_lines, line):
            first_line = tokenized_lines[index - 1]
            if line < first_line + self.resolve_statement(first_line).syntax.line_count:
                return first_line
        return line

    def iter_deviations(self) -> Iterator[tuple[int, StatementDeviations]]:
        """Yield the first line and the deviations of each statement that is not NLTK's.

        Of the lines with one spelling, all but the first can be omitted.
        """
        deviations = self._lowered.deviations
        # Keystroke path: `compress` and `filter` skip the None items without running Python code.
        return zip(compress(count(), deviations), filter(None, deviations), strict=True)

    def is_plain_line(self, line: int) -> bool:
        """Return whether `line` has rules in the strict notation, and has not been tokenized."""
        statement = self.statements[line]
        return bool(statement.rules) and not statement.spelling and self._lowered.is_pending(line)

    def find_deviating_lines(self) -> set[int]:
        """Return the first line of each statement that is not NLTK's."""
        deviations, first_lines = self._lowered.deviations, self._lowered.first_lines
        lines = {line for line, _ in self.iter_deviations()}
        for line in self._scan.iter_variant_lines():
            spelling = self.statements[line].spelling
            if spelling and deviations[first_lines[spelling]]:
                lines.add(line)
        return lines

    def resolve_statement(self, line: int) -> ResolvedStatement:
        """Return the statement that starts at `line`. Its spans count lines from there."""
        return self._lowered.resolve_statement(line)


class _SymbolCache(dict[Symbol, Symbol]):
    """Maps a symbol of the fast path to the symbol that it denotes."""

    def __init__(self, resolver: SymbolResolver) -> None:
        self._resolver = resolver

    def __missing__(self, symbol: Symbol) -> Symbol:
        self[symbol] = (
            self._resolver.resolve_unquoted(symbol) if isinstance(symbol, str) else symbol
        )
        return self[symbol]


class _LoweredFile:
    """The result of the lowering stage, in lists that have one item per line."""

    def __init__(
        self, scan: ScannedFile, dialect: Dialect, previous: _LoweredFile | None = None
    ) -> None:
        self._scan = scan
        self._misread_spellings: set[Spelling] = set()
        self.first_lines: dict[Spelling, int] = scan.find_first_lines()
        self.resolver: SymbolResolver = SymbolResolver(dialect, scan.lhs_counts.keys())
        self.rules: list[tuple[Rule, ...]] = previous.rules.copy() if previous else []
        self.deviations: list[StatementDeviations | None] = (
            previous.deviations.copy() if previous else []
        )
        self._statement_cache: list[ResolvedStatement | None] = (
            previous._statement_cache.copy() if previous else []
        )

    def apply_change(self, change: StatementChange) -> None:
        """Replace the items of the changed lines. The new items have only fast-path rules."""
        start, end, statements = change
        self.rules[start:end] = map(attrgetter("rules"), statements)
        self.deviations[start:end] = self._statement_cache[start:end] = [None] * len(statements)

    def is_pending(self, line: int) -> bool:
        return self._statement_cache[line] is None

    def check_spellings(self) -> None:
        """Lower the first line with each spelling, and test the fast path's rules against it."""
        for spelling, line in self.first_lines.items():
            self._statement_cache[line] = None
            self._lower_tokens(line)
            provisional_rules = self._scan.statements[line].rules
            if _list_shapes(self.rules[line]) != _list_shapes(provisional_rules):
                self._misread_spellings.add(spelling)

    def resolve_statement(self, line: int) -> ResolvedStatement:
        if (statement := self._statement_cache[line]) is None:
            lines = self._scan.lines
            syntax = self._scan.statements[line].syntax or parse_statement(lines, line)
            statement = lower_statement(
                syntax, lines[line : line + syntax.line_count], self.resolver
            )
            self._statement_cache[line] = statement
        return statement

    def list_tokenized_lines(self) -> Sequence[int]:
        """Return the first line of each statement whose rules are built from its tokens."""
        scan, misread_spellings = self._scan, self._misread_spellings
        if self.resolver.dialect.has_single_letter_names:
            return sorted({*scan.tokenized_lines, *scan.iter_rule_lines()})
        if not self.first_lines:
            return scan.tokenized_lines
        lines = {*scan.tokenized_lines, *self.first_lines.values()}
        for line in scan.iter_variant_lines() if misread_spellings else ():
            if scan.statements[line].spelling in misread_spellings:
                lines.add(line)
        return sorted(lines)

    def iter_dependent_lines(self, names: Set[str]) -> Iterator[int]:
        """Yield the first line of each statement that may depend on whether `names` are defined."""
        scan = self._scan
        if not names:
            return
        if len(names) > _MAX_SEARCHED_NAMES or not all(map(str.isascii, names)):
            yield from range(len(scan.lines))
            return
        is_unquoted = self.resolver.dialect.has_unquoted_terminals
        for line in scan.iter_rule_lines() if is_unquoted else self.list_tokenized_lines():
            text = "".join(scan.lines[line : line + scan.statements[line].line_count])
            for name in names:
                if name in text:
                    yield line
                    break

    def lower_lines(self, lines: Iterable[int]) -> None:
        """Compute the rules and the deviations of the statements that start at `lines`."""
        dialect = self.resolver.dialect
        statements, texts = self._scan.statements, self._scan.lines

        resolve_symbol = _SymbolCache(self.resolver).__getitem__
        has_unresolved_names = dialect.has_unquoted_terminals or dialect.has_angle_brackets
        first_lines = set(self.first_lines.values())
        for line in lines:
            lhs_text, _, rules, syntax, spelling = statements[line]
            self._statement_cache[line] = self.deviations[line] = None
            if (
                syntax
                or line in first_lines
                or spelling in self._misread_spellings
                or (lhs_text and dialect.has_single_letter_names)
                or (not texts[line].isascii() and self._has_noncanonical_name(rules))
            ):
                self._lower_tokens(line)
            elif has_unresolved_names and rules:
                lhs = str(resolve_symbol(lhs_text))
                self.rules[line] = tuple(
                    [
                        build_rule((lhs, tuple(map(resolve_symbol, rhs)), weight))
                        for _, rhs, weight in rules
                    ]
                )
            else:
                self.rules[line] = rules

    def _lower_tokens(self, line: int) -> None:
        statement = self.resolve_statement(line)
        self.rules[line] = tuple([alternative.rule for alternative in statement.valid_alternatives])
        lines_with_next = self._scan.lines[line : line + statement.syntax.line_count + 1]
        self.deviations[line] = find_deviations(statement, lines_with_next, self.resolver)

    def _has_noncanonical_name(self, rules: tuple[Rule, ...]) -> bool:
        """Return whether `rules` use a name in another Unicode form than its definition."""
        return any(
            isinstance(symbol, str) and self.resolver.find_canonical_name(symbol)
            for rule in rules
            for symbol in rule.rhs
        )


def _list_shapes(rules: Iterable[Rule]) -> list[tuple[int, Fraction | None]]:
    return [(len(rule.rhs), rule.weight) for rule in rules]


def _lower_file(
    scan: ScannedFile, dialect: Dialect, change: StatementChange, previous: _LoweredFile | None
) -> _LoweredFile:
    """Run the lowering stage.

    The rules of a statement depend only on its lines, on the dialect, and on which of its names are
    defined. Where none of these has changed, the result in `previous` is reused.
    """
    if previous and previous.resolver.dialect == dialect:
        lowered = _LoweredFile(scan, dialect, previous)
        lowered.apply_change(change)
        lowered.check_spellings()
        lowered.lower_lines(range(change.start, change.start + len(change.statements)))
        changed_names = lowered.resolver.defined_names ^ previous.resolver.defined_names
        lowered.lower_lines(lowered.iter_dependent_lines(changed_names))
        return lowered
    lowered = _LoweredFile(scan, dialect)
    lowered.apply_change(StatementChange(0, 0, scan.statements))
    lowered.check_spellings()
    are_fast_path_rules_final = (
        not dialect.has_unquoted_terminals
        and not dialect.has_angle_brackets
        and "".join(scan.lhs_counts).isascii()
    )
    lowered.lower_lines(
        lowered.list_tokenized_lines() if are_fast_path_rules_final else range(len(scan.lines))
    )
    return lowered
