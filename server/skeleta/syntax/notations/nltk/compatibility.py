"""How NLTK would read a file, and which parts of skeleta's reading of it are guesses."""

import codecs
import re
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from skeleta.grammar import Grammar, Terminal
from skeleta.grammar.probability.weights import (
    compute_float_weights,
    find_unnormalized_nonterminals,
)
from skeleta.syntax.notations.nltk.names import compute_nltk_renames, is_nltk_name
from skeleta.syntax.notations.nltk.parser.deviations import (
    DeviationKind,
    DeviationOccurrence,
    select_first_occurrences,
)
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.notations.nltk.parser.lexer import TokenKind
from skeleta.syntax.notations.nltk.parser.statement import DialectFeature, is_trivia_line
from skeleta.syntax.protocol import SourceInfo
from skeleta.text.characters import INVISIBLE_CHARACTERS
from skeleta.text.lines import LineIndex
from skeleta.text.messages import format_list, format_source_text
from skeleta.text.span import Span

_NON_NLTK_TRIVIA = re.compile(rf"\s*+(//|--|[{INVISIBLE_CHARACTERS}])")
_COMMENT_THAT_NLTK_READS_AS_RULE = re.compile(r"\s*//\w*\s+->")
_INNER_CARRIAGE_RETURN = re.compile(r"\r(?!\n)(?=[^\S\n]*+\S)")
_SINGLE_BAR_STATEMENT_COUNTS = range(10, 1000)
"""In a file with this many statements, a `|` that occurs only once might be a terminal."""

_MAX_LISTED_TERMINALS = 6
_FILE_START = Span(0, 0, 0, 0)


class Deviation(NamedTuple):
    """The first occurrence of one kind of difference from NLTK. In `message`, "it" is NLTK."""

    span: Span
    message: str


class NltkCompatibility(NamedTuple):
    """The differences between NLTK's reading of a file and skeleta's.

    Attributes:
        has_unquoted_terminals: Symbols without rules are terminals.
        unsupported_notation: The name of the file's notation, if this parser does not read it.
        deviations: Guesses first, then other spellings, then properties of the file as a whole.
            Empty if NLTK reads the same grammar.
        is_misread: NLTK would load the file without an error, as a different grammar.
        requires_renaming: Conversion to NLTK's notation would change a name.
        is_convertible: Conversion of the text would remove a deviation.
        assumptions: One clause for each reading that is a guess.
        load_error: A clause on why `nltk.data.load` refuses the file, or None if it loads it.
    """

    has_unquoted_terminals: bool = False
    unsupported_notation: str | None = None
    deviations: tuple[Deviation, ...] = ()
    is_misread: bool = False
    requires_renaming: bool = False
    is_convertible: bool = False
    assumptions: tuple[str, ...] = ()
    load_error: str | None = None


class _Finding(NamedTuple):
    """A deviation, the reason if it makes NLTK refuse the file, and the guess that it involves."""

    deviation: Deviation
    load_error: str | None
    assumption: str = ""


def check_nltk_compatibility(
    parse: NltkParse, grammar: Grammar, *, is_error_free: bool, info: SourceInfo
) -> NltkCompatibility:
    """Compare `grammar`, the result of `parse`, with what `nltk.data.load` would read.

    Unquoted terminals are reported only if the file `is_error_free`, because its only quote might
    be on a line with an error.
    """
    text_findings = _check_text(parse, grammar, is_error_free=is_error_free)
    findings = [*text_findings, *_check_file(parse, grammar, info, is_error_free=is_error_free)]
    load_errors = [finding.load_error for finding in findings if finding.load_error]
    is_misread = bool(findings) and not load_errors
    if not is_error_free:
        load_errors.append("the file has a syntax error")
    elif _requires_weights(info) and (names := find_unnormalized_nonterminals(grammar)):
        # This is not a deviation, because `probability-sum` reports it.
        load_errors.append(f"NLTK needs the weights of {format_source_text(names[0])} to sum to 1")
    return NltkCompatibility(
        has_unquoted_terminals=parse.dialect.has_unquoted_terminals,
        deviations=tuple(finding.deviation for finding in findings),
        is_misread=is_misread,
        requires_renaming=bool(text_findings) and bool(compute_nltk_renames(grammar)),
        is_convertible=bool(text_findings),
        assumptions=tuple(finding.assumption for finding in findings if finding.assumption),
        load_error=load_errors[0] if load_errors else None,
    )


def _check_text(parse: NltkParse, grammar: Grammar, *, is_error_free: bool) -> list[_Finding]:
    """Return one finding for each kind of spelling that is not NLTK's."""
    first_by_kind: dict[DeviationKind, DeviationOccurrence] = {}
    unloadable_kinds: set[DeviationKind] = set()
    for line, (occurrences, is_loadable) in parse.iter_deviations():
        for occurrence in occurrences:
            if occurrence.kind not in first_by_kind:
                span = occurrence.span.shift_lines(line)
                first_by_kind[occurrence.kind] = occurrence._replace(span=span)
            if not is_loadable:
                unloadable_kinds.add(occurrence.kind)
    all_occurrences = list(first_by_kind.values())
    if result := _check_trivia_lines(parse):
        occurrence, is_loadable = result
        all_occurrences.append(occurrence)
        if not is_loadable:
            unloadable_kinds.add(occurrence.kind)
    has_unquoted_terminals = parse.dialect.has_unquoted_terminals and bool(grammar.terminals)
    if has_unquoted_terminals and is_error_free:
        all_occurrences += _find_punctuation_guesses(parse)

    findings = [
        _describe(occurrence, is_loadable=occurrence.kind not in unloadable_kinds)
        for occurrence in select_first_occurrences(sorted(all_occurrences, key=attrgetter("span")))
    ]
    findings += _check_relative_weights(parse)
    guesses = [finding for finding in findings if finding.assumption]
    others = [finding for finding in findings if not finding.assumption]
    if has_unquoted_terminals and is_error_free:
        others.append(_describe_unquoted_terminals(parse, grammar))
        others.sort(key=lambda finding: finding.deviation.span)
    return [*guesses, *others]


def _describe(occurrence: DeviationOccurrence, *, is_loadable: bool) -> _Finding:
    source = format_source_text(occurrence.text)
    message = occurrence.kind.template.format(source)
    load_error = None if is_loadable else f"NLTK would refuse the file: {message}"
    if assumption := occurrence.kind.assumption_template.format(source):
        message += f". Here {assumption}"
    return _Finding(Deviation(occurrence.span, message), load_error, assumption)


def _check_trivia_lines(parse: NltkParse) -> tuple[DeviationOccurrence, bool] | None:
    """Return the first ruleless line that NLTK does not skip, and whether it reads it as a rule."""
    for line in parse.trivia_lines:
        text = parse.lines[line]
        if text[0] == "#":
            continue
        if text.strip() == "\\" and line + 1 < len(parse.lines):
            span = Span(line, 0, line, len(text))
            return DeviationOccurrence(DeviationKind.ISOLATED_CONTINUATION, span), False
        if (match := _NON_NLTK_TRIVIA.match(text)) and is_trivia_line(text):
            is_invisible = match[1] in INVISIBLE_CHARACTERS
            kind = DeviationKind.INVISIBLE_CHARACTER if is_invisible else DeviationKind.COMMENT
            occurrence = DeviationOccurrence(kind, Span(line, match.start(1), line, match.end(1)))
            return occurrence, _COMMENT_THAT_NLTK_READS_AS_RULE.match(text) is not None
    return None


def _describe_unquoted_terminals(parse: NltkParse, grammar: Grammar) -> _Finding:
    terminals = grammar.terminals
    items = [format_source_text(terminal.word) for terminal in terminals[:_MAX_LISTED_TERMINALS]]
    items += [""] * (len(terminals) - len(items))  # `format_list` only counts these.
    terminal_list = format_list(items, max_count=_MAX_LISTED_TERMINALS)
    message = f"it reads unquoted terminals as nonterminals: {terminal_list}"
    are_valid_names = all(is_nltk_name(terminal.word) for terminal in terminals)
    return _Finding(
        Deviation(_find_first_terminal(parse), message),
        load_error=None if are_valid_names else "NLTK needs quotes around terminals",
        assumption=f"unquoted symbols without rules are read as terminals: {terminal_list}",
    )


def _find_first_terminal(parse: NltkParse) -> Span:
    line, rule_index, symbol_index = next(
        (line, rule_index, symbol_index)
        for line in parse.iter_rule_lines()
        for rule_index, rule in enumerate(parse.rules[line])
        for symbol_index, symbol in enumerate(rule.rhs)
        if isinstance(symbol, Terminal)
    )
    alternative = parse.resolve_statement(line).valid_alternatives[rule_index]
    return alternative.symbols[symbol_index].span.shift_lines(line)


def _find_punctuation_guesses(parse: NltkParse) -> Iterator[DeviationOccurrence]:
    """Yield the readings of unquoted `;` and `|` that the file suggests but does not determine."""
    statement_count = parse.rule_statement_count
    if not parse.dialect.has_terminators:
        terminated_lines = [
            line
            for line, _ in parse.tokenized_statements
            if DialectFeature.SEMICOLON in parse.statements[line].features
        ]
        if len(terminated_lines) * 2 > statement_count:
            line = terminated_lines[0]
            span = parse.resolve_statement(line).syntax.tokens[-1].span.shift_lines(line)
            yield DeviationOccurrence(DeviationKind.SEMICOLON_TERMINAL, span)
    if statement_count not in _SINGLE_BAR_STATEMENT_COUNTS:
        return
    if sum(map(len, parse.rules)) == statement_count + 1:
        tokens = list(parse.iter_rhs_tokens())
        has_punctuation_terminal = any(
            kind is TokenKind.SYMBOL
            and not text[0].isalnum()
            and text not in parse.resolver.defined_names
            for kind, text, _ in tokens
        )
        for token in tokens if has_punctuation_terminal else ():
            if token.kind is TokenKind.BAR:
                yield DeviationOccurrence.from_token(DeviationKind.SINGLE_BAR, token)


def _check_relative_weights(parse: NltkParse) -> Iterator[_Finding]:
    if name := next((name for name, total in parse.weight_totals.items() if total != 1), None):
        line = next(
            line for line, rules in enumerate(parse.rules) if rules and rules[0].lhs == name
        )
        span = parse.resolve_statement(line).syntax.tokens[0].span.shift_lines(line)
        yield _describe(
            DeviationOccurrence(DeviationKind.RELATIVE_WEIGHTS, span), is_loadable=False
        )


def _describe_file(span: Span, cause: str, remedy: str, *, is_loadable: bool = False) -> _Finding:
    """Return a finding about the file as a whole. `cause` is a predicate whose subject is NLTK."""
    load_error = None if is_loadable else f"NLTK {cause}"
    return _Finding(Deviation(span, f"it {cause}: {remedy}"), load_error)


def _check_file(
    parse: NltkParse, grammar: Grammar, info: SourceInfo, *, is_error_free: bool
) -> Iterator[_Finding]:
    """Check the bytes and the file name, which `nltk.data.load` interprets before it parses."""
    if not grammar.rules:
        return
    if info.encoding:
        yield from _check_encoding(grammar, info.encoding)
    yield from _check_line_ends(parse.text)
    rejects_weights = info.extension == ".cfg" or info.loader == "CFG.fromstring"
    if rejects_weights and compute_float_weights(grammar):
        cause, remedy = "reads weights only in a `.pcfg` file", "rename the file"
        if info.loader:
            cause, remedy = f"reads no weights in `{info.loader}`", "call `PCFG.fromstring`"
        yield _describe_file(_find_first_weight(parse), cause, remedy)
    elif _requires_weights(info) and is_error_free and not compute_float_weights(grammar):
        line = next(parse.iter_rule_lines())
        span = parse.resolve_statement(line).name_token.span.shift_lines(line)
        cause = "needs weights in a `.pcfg` file"
        remedy = "add them, or rename the file to `.cfg`"
        if info.loader:
            cause = f"needs weights in `{info.loader}`"
            remedy = "add them, or call `CFG.fromstring`"
        yield _describe_file(span, cause, remedy)


def _requires_weights(info: SourceInfo) -> bool:
    return info.extension == ".pcfg" or info.loader == "PCFG.fromstring"


def _find_first_weight(parse: NltkParse) -> Span:
    line = next(
        line
        for line in parse.iter_rule_lines()
        if any(rule.weight is not None for rule in parse.rules[line])
    )
    alternatives = parse.resolve_statement(line).valid_alternatives
    return next(item.weight.span.shift_lines(line) for item in alternatives if item.weight)


def _check_encoding(grammar: Grammar, encoding: str) -> Iterator[_Finding]:
    """Check `encoding`. NLTK decodes a file as UTF-8, or else as Latin-1, and retains a BOM."""
    codec = codecs.lookup(encoding).name
    if codec == "utf-8-sig":
        cause = "does not skip a byte order mark"
        remedy = "save the file as UTF-8 without BOM"
        yield _describe_file(_FILE_START, cause, remedy)
    elif codec.startswith(("utf-16", "utf-32")):
        cause = f"does not decode {codec[:6].upper()}"
        remedy = "save the file as UTF-8"
        yield _describe_file(_FILE_START, cause, remedy)
    elif codec not in ("utf-8", "ascii", "iso8859-1"):
        words = [terminal.word for terminal in grammar.terminals]
        for text in (*grammar.nonterminals, *words):
            decoded_text = text.encode(codec, "replace").decode("latin-1")
            if decoded_text != text:
                cause = f"decodes {codec} as Latin-1, which changes {format_source_text(text)}"
                remedy = "save the file as UTF-8"
                is_name = text in grammar.rule_indices_by_lhs
                is_loadable = not is_name or is_nltk_name(decoded_text)
                yield _describe_file(_FILE_START, cause, remedy, is_loadable=is_loadable)
                return


def _check_line_ends(text: str) -> Iterator[_Finding]:
    """Check for a CR between two non-blank lines. NLTK splits lines only at LF."""
    if "\r" not in text:
        return
    for match in _INNER_CARRIAGE_RETURN.finditer(text):
        preceding_text = text[text.rfind("\n", 0, match.start()) + 1 : match.start()].lstrip()
        if preceding_text:
            span = LineIndex(text).get_span(match.start(), match.start())
            cause = "does not end a line at a carriage return"
            remedy = "save the file with LF or CRLF"
            # A comment extends to the next LF, so NLTK drops the rules after it without an error.
            is_loadable = preceding_text.startswith("#") and "\n" in text.strip()
            yield _describe_file(span, cause, remedy, is_loadable=is_loadable)
            return
