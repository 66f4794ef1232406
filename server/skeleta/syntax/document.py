"""A grammar in a file: the interface of `syntax` to the checks, the analyses and the editor."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any, cast

from skeleta.diagnostics import SYNTAX_ERROR_CODE, ChangeBuilder, Diagnostic
from skeleta.errors import GrammarSyntaxError, SkeletaError, UnsupportedEditError
from skeleta.grammar import Grammar, Symbol, Terminal
from skeleta.grammar.dispatch import is_feature_grammar
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.grammar.helpers import is_helper
from skeleta.grammar.unicode_names import resolve_nonterminal
from skeleta.limits import MAX_FILE_BYTES
from skeleta.rich_output import render_rich_output
from skeleta.syntax.directives.completion import get_comment_completion_context
from skeleta.syntax.directives.examples import Example, iter_example_occurrences
from skeleta.syntax.directives.index import DirectiveIndex
from skeleta.syntax.protocol import (
    CompletionContext,
    FeatureRenamer,
    Host,
    ImportingGrammar,
    Notation,
    ParsedGrammar,
    Printer,
    Region,
    Semantics,
    SourceInfo,
    Tokenizer,
    UnreadableRegion,
)
from skeleta.syntax.source_map import (
    Comment,
    Highlight,
    HighlightKind,
    Occurrence,
    RuleOrigin,
    Statement,
    SymbolInfo,
    SymbolKind,
)
from skeleta.syntax.tokenizer import select_tokenizer
from skeleta.text.edit import Edit, apply_edits
from skeleta.text.lines import split_lines
from skeleta.text.messages import format_count
from skeleta.text.span import Position, Span

_ENTIRE_TEXT = Span(0, 0, sys.maxsize, 0)


class Document:
    """One version of one grammar in a file. It is immutable and picklable.

    Every span, position and edit in this interface refers to the file, whatever part of the file
    the grammar occupies. Everything except `grammar` is computed on first use.

    Attributes:
        text: The text of the entire file.
        grammar: The rules that were read without a syntax error, and the start symbol.
        info: The path and options with which the file was read.
        notation: The notation of the grammar.
        region: The part of the file that contains the grammar. For use inside `syntax`.
        parsed: The notation's result, with spans relative to `region`. For use inside `syntax`.
    """

    def __init__(
        self,
        text: str,
        info: SourceInfo,
        host: Host,
        region: Region,
        notation: Notation,
        previous: Document | None = None,
    ) -> None:
        self.text = text
        self.info: SourceInfo = info
        self.region = region
        self.notation: Notation = notation
        self._host = host
        self._diagnostics: dict[str, tuple[Diagnostic, ...]] = {}
        self._region_info: SourceInfo = region.adapt_info(info)
        reusable = None
        if previous and (previous.notation, previous._region_info) == (notation, self._region_info):
            reusable = previous.parsed
        self.parsed: ParsedGrammar = (
            reusable
            if reusable and reusable.text == region.text
            else notation.parse_text(region.text, self._region_info, reusable)
        )
        self.grammar: Grammar = self.parsed.grammar
        if is_feature_grammar(self.grammar) and not region.is_entire_file:
            starts = map(self.get_statement_start, range(len(self.grammar.rules)))
            line_numbers = tuple(position.line + 1 for position in starts)
            self.grammar = replace(self.grammar, line_numbers=line_numbers)
        if info.start is not None:
            start = resolve_nonterminal(info.start, self.grammar)
            is_defined = start in self.grammar.rule_indices_by_lhs
            if self.grammar.rules and not is_defined and not self.errors:
                raise SkeletaError(f"cannot start from `{start}`: the grammar has no rule for it")
            self.grammar = replace(self.grammar, start=start)
        elif (argument := self._region_info.start) and argument in self.grammar.rule_indices_by_lhs:
            self.grammar = replace(self.grammar, start=argument)

    @property
    def has_start_override(self) -> bool:
        """Whether `--start` or an argument of the host's call names the start symbol."""
        return self._region_info.start is not None

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the inputs only: parsing again is faster than transferring the result."""
        return Document, (self.text, self.info, self._host, self.region, self.notation)

    def __repr__(self) -> str:
        rule_count = format_count(len(self.grammar.rules), "rule")
        return f"<Document: {rule_count} in {self.notation.name} notation>"

    def _repr_html_(self) -> str:
        return render_rich_output(self)

    @property
    def key(self) -> str:
        """The identifier of the grammar among those in its file."""
        return self.region.key

    @cached_property
    def lines(self) -> Sequence[str]:
        """The lines of the entire file, without line ends."""
        return self.parsed.lines if self.region.is_entire_file else split_lines(self.text)

    @cached_property
    def roots(self) -> tuple[str, ...]:
        """The start symbol, followed by the other nonterminals from which examples start."""
        example_starts = (example.start for example in self.directives.examples if example.start)
        return tuple(dict.fromkeys([self.grammar.start, *example_starts]))

    @property
    def printer(self) -> Printer:
        return self.parsed.printer

    @property
    def tokenizer(self) -> Tokenizer:
        return self.directives.tokenizer

    @property
    def is_prose(self) -> bool:
        """Whether a directive makes `tokenizer` ignore case and separate punctuation."""
        return self.directives.is_prose

    def select_tokenizer(self, *, is_prose: bool) -> Tokenizer:
        """Return the tokenizer for `is_prose`, whatever the directives say."""
        return select_tokenizer(self.parsed, is_prose=is_prose)

    @property
    def semantics(self) -> Semantics:
        return self.parsed.semantics

    @property
    def name_separator(self) -> str:
        """The character between the words of a new name: `_` if the notation allows it, or `-`."""
        try:
            self.printer.format_source_symbol("a_b")
        except UnsupportedEditError:
            return "-"
        return "_"

    # Diagnostics

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        """The syntax errors. A file in an unsupported notation has exactly one."""
        return self.get_diagnostics(SYNTAX_ERROR_CODE)

    def get_diagnostics(self, code: str) -> tuple[Diagnostic, ...]:
        """Return the notation's diagnostics with `code`, including suppressed ones."""
        if code not in self._diagnostics:
            codes = {SYNTAX_ERROR_CODE, *(rule.code for rule in self.notation.rules)}
            diagnostics = self.parsed.compute_diagnostics(code) if code in codes else ()
            self._diagnostics[code] = tuple(map(self._map_diagnostic, diagnostics))
        return self._diagnostics[code]

    def require_no_syntax_errors(self) -> None:
        """Raise `GrammarSyntaxError` for the first syntax error, if there is one."""
        if self.errors:
            raise GrammarSyntaxError(self.errors[0].message, self.errors[0].span)

    @property
    def unsupported_notation(self) -> str | None:
        """The name of the notation that the text is in, if skeleta cannot read that notation."""
        return self.parsed.unsupported_notation

    @property
    def names_in_invalid_statements(self) -> frozenset[str]:
        """The names in the statements that have a syntax error."""
        return self.parsed.names_in_invalid_statements

    @property
    def assumptions(self) -> tuple[str, ...]:
        """One clause for each reading of the text that is a guess."""
        return self.parsed.assumptions

    @property
    def load_error(self) -> str | None:
        """Why the notation's reference implementation would refuse the file, if it would."""
        return self.parsed.load_error

    # Source map

    @property
    def start_declaration_span(self) -> Span | None:
        """The name in the declaration that selects the start symbol."""
        return self._map_to_file(self.parsed.source_map.start_declaration_span)

    def get_rule_origins(self, rule_index: int) -> Sequence[RuleOrigin]:
        """Return the origins of a rule: one, or several for a helper rule that is shared."""
        return self._map_to_file(self.parsed.source_map.get_rule_origins(rule_index))

    def get_rule_origin(self, rule_index: int) -> RuleOrigin:
        """Return the first origin of a rule."""
        return self.get_rule_origins(rule_index)[0]

    def get_statement_start(self, rule_index: int) -> Position:
        """Return the position that identifies the statement of a rule, without tokenizing it."""
        start = self.parsed.source_map.get_statement_start(rule_index)
        return self.region.to_file_span(Span(*start, *start)).start

    def find_statement(self, position: Position) -> Statement | None:
        """Return the statement whose extent contains `position`."""
        if (local := self.find_region_position(position)) is None:
            return None
        return self._map_to_file(self.parsed.source_map.find_statement(local))

    def find_rules_in(self, span: Span) -> Sequence[int]:
        """Return the indices of the rules whose body or left-hand side intersects `span`."""
        local = self.region.from_file_span(span)
        return self.parsed.source_map.find_rules_in(local) if local else []

    def find_occurrences(self, symbol: Symbol) -> list[Occurrence]:
        """Return the occurrences of `symbol` in statements and examples, in text order."""
        occurrences = list(self.parsed.source_map.find_occurrences(symbol))
        word = symbol.word if isinstance(symbol, Terminal) else None
        for example in self.directives.examples:
            if example.start == symbol or word in example.words:
                in_example = iter_example_occurrences(example)
                occurrences += [item for item in in_example if item.symbol == symbol]
        return self._map_to_file(sorted(occurrences, key=attrgetter("span")))

    def find_occurrences_in(self, span: Span) -> list[Occurrence]:
        """Return the occurrences that intersect `span`, in text order."""
        if (local := self.region.from_file_span(span)) is None:
            return []
        occurrences = list(self.parsed.source_map.find_occurrences_in(local))
        for example in self.directives.find_examples_in(local):
            in_example = iter_example_occurrences(example)
            occurrences += [item for item in in_example if item.span.intersects(local)]
        return self._map_to_file(sorted(occurrences, key=attrgetter("span")))

    def find_occurrence_at(self, position: Position) -> Occurrence | None:
        """Return the occurrence at `position`. Of two adjacent ones, return the later."""
        occurrences = self.find_occurrences_in(Span(*position, *position))
        return occurrences[-1] if occurrences else None

    def get_symbol_info(self, symbol: Symbol) -> SymbolInfo:
        return self.parsed.source_map.get_symbol_info(symbol)

    def find_comments(self, span: Span | None = None) -> list[Comment]:
        """Return the comments that intersect `span`, or all comments. Examples are comments."""
        local = self.region.from_file_span(span) if span else _ENTIRE_TEXT
        comments = self.parsed.source_map.find_comments_in(local) if local else ()
        return self._map_to_file(list(comments))

    def get_doc_comment(self, rule_index: int) -> list[str]:
        """Return the comment lines above a rule's statement, without directives and rulers."""
        if self.get_symbol_info(self.grammar.rules[rule_index].lhs).kind is SymbolKind.EXTERNAL:
            return []
        return self.directives.get_doc_comment(rule_index)

    def find_highlights(self, span: Span) -> list[Highlight]:
        """Return the tokens that intersect `span`, other than symbols and example lines."""
        if (local := self.region.from_file_span(span)) is None:
            return []
        highlights = list(self.parsed.source_map.find_highlights_in(local))
        for comment in self.parsed.source_map.find_comments_in(local):
            if self.directives.find_example(comment.span.line) is None:
                highlights.append(Highlight(comment.span, HighlightKind.COMMENT))
        return self._map_to_file(sorted(highlights, key=attrgetter("span")))

    def get_completion_context(self, position: Position) -> CompletionContext | None:
        """Return what can be typed at `position`, or None if nothing should be offered."""
        local = self.find_region_position(position)
        if local is None or local.line >= len(self.parsed.lines):
            return None
        for comment in self.parsed.source_map.find_comments_in(Span(*local, *local)):
            if comment.span.start < local:
                example = self.directives.find_example(local.line)
                marker = self.printer.comment_marker
                context = get_comment_completion_context(comment, example, local, marker)
                return self._map_to_file(context)
        if self.directives.find_example(local.line):
            return None
        return self._map_to_file(self.parsed.get_completion_context(local))

    # Directives

    @cached_property
    def directives(self) -> DirectiveIndex:
        """The directives, with spans relative to `region`. For use inside `syntax`."""
        return DirectiveIndex(self.parsed)

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        """The example lines, in text order."""
        return self._map_to_file(self.directives.examples)

    def find_example_at(self, position: Position) -> Example | None:
        """Return the example on the line of `position`."""
        if (local := self.find_region_position(position)) is None:
            return None
        return self._map_to_file(self.directives.find_example(local.line))

    def is_suppressed(self, code: str, span: Span) -> bool:
        """Return whether an `ignore` directive covers `code` at the start of `span`."""
        return self.directives.is_suppressed(code, self.find_region_position(span.start))

    def find_suppressed_rules(self, code: str) -> list[int]:
        """Return the indices of the rules for which an `ignore` directive covers `code`."""
        return self.directives.find_suppressed_rules(code)

    def is_accepted(self, key: str) -> bool:
        """Return whether an `accept` directive names the ambiguity cause with `key`."""
        return key in self.directives.accepted_keys

    # Edits

    @property
    def capabilities(self) -> EditCapability:
        """The kinds of change that can be written into this document."""
        return self.parsed.editor.capabilities

    def can_apply(self, edit: GrammarEdit) -> bool:
        """Return whether the notation supports `edit`, without computing its text edits."""
        has_capabilities = edit.required_capabilities in self.capabilities
        return has_capabilities and self.find_protected_rule(edit) is None

    def find_protected_rule(self, edit: GrammarEdit) -> int | None:
        """Return the index of a rule that `edit` replaces, although the notation protects it."""
        indices = filter(self.semantics.is_protected, edit.replace)
        return next((index for index in indices if not self._deletes_helper(edit, index)), None)

    def _deletes_helper(self, edit: GrammarEdit, rule_index: int) -> bool:
        """Return whether the rule is a helper's, and `edit` deletes all rules of that helper."""
        name = self.grammar.rules[rule_index].lhs
        return is_helper(name) and not any(
            edit.replace.get(index, True) for index in self.grammar.rule_indices_by_lhs[name]
        )

    def iter_candidate_edits(self, edit: GrammarEdit) -> Iterator[list[Edit]]:
        """Yield unverified ways to write `edit`. Only `skeleta.editing` calls this."""
        return map(self.region.encode_edits, self.parsed.editor.iter_candidate_edits(edit))

    def find_feature_name(self, position: Position) -> Span | None:
        """Return the span of the feature, value or variable of a feature grammar at `position`."""
        local = self.find_region_position(position)
        if local is None or not isinstance(self.parsed, FeatureRenamer):
            return None
        return self._map_to_file(self.parsed.find_feature_name(local))

    def compute_feature_rename_edits(self, position: Position, new_name: str) -> list[Edit]:
        """Return the edits that rename what `find_feature_name` finds at `position`.

        Raises:
            UnsupportedEditError: `new_name` is invalid or already in use.
        """
        local = self.find_region_position(position)
        if local is None or not isinstance(self.parsed, FeatureRenamer):
            return []
        return self.region.encode_edits(self.parsed.compute_feature_rename_edits(local, new_name))

    @property
    def imported_texts(self) -> Mapping[Path, str | None]:
        """The text of each imported file by resolved path, or None for a missing one."""
        return self.parsed.imported_texts if isinstance(self.parsed, ImportingGrammar) else {}

    def imports_file(self, path: Path) -> bool:
        """Return whether the grammar depends on the content of the file `path`."""
        return path.resolve() in self.imported_texts

    def reparse(self, edits: Iterable[Edit]) -> Document:
        """Return the document after `edits`, read incrementally."""
        return self.reparse_text(apply_edits(self.text, edits))

    def reparse_text(self, text: str) -> Document:
        """Return the same grammar in `text`, a new version of the file, read incrementally.

        Raises:
            LimitError: `text` or a rule in it is too long.
            UnsupportedEditError: The host finds no region with this document's key in `text`.
        """
        MAX_FILE_BYTES.check_size(len(text))
        if text == self.text:
            return self
        for region in self._host.find_regions(text, self.info):
            if region.key == self.key and not isinstance(region, UnreadableRegion):
                return Document(text, self.info, self._host, region, self.notation, self)
        raise UnsupportedEditError(f"the edit would remove the grammar `{self.key}` from the file")

    # Mapping between the region and the file

    def find_region_position(self, position: Position) -> Position | None:
        """Return `position` relative to `region`, or None if it is outside."""
        local = self.region.from_file_span(Span(*position, *position))
        return local.start if local else None

    def _map_to_file[T](self, value: T) -> T:
        """Return `value` with each span in it, or in its tuples and lists, mapped to the file."""
        return value if self.region.is_entire_file else cast(T, _map_spans(value, self.region))

    def _map_diagnostic(self, diagnostic: Diagnostic) -> Diagnostic:
        if self.region.is_entire_file and not diagnostic.fixes:
            return diagnostic
        fixes = tuple(
            fix._replace(change=_RegionChange(fix.change)) if callable(fix.change) else fix
            for fix in diagnostic.fixes
        )
        span, related = self._map_to_file((diagnostic.span, diagnostic.related))
        return replace(diagnostic, span=span, related=related, fixes=fixes)


def _map_spans(value: Any, region: Region) -> Any:
    if isinstance(value, Span):
        return region.to_file_span(value)
    if not isinstance(value, tuple | list):
        return value
    items = [_map_spans(item, region) for item in value]
    return value._make(items) if hasattr(value, "_make") else type(value)(items)


@dataclass(frozen=True)
class _RegionChange:
    """Adapts a notation's `build`, which takes a `ParsedGrammar`, to a `Document` and its file."""

    build: ChangeBuilder

    def __call__(self, document: Document) -> GrammarEdit | list[Edit]:
        change = self.build(document.parsed)
        return change if isinstance(change, GrammarEdit) else document.region.encode_edits(change)
