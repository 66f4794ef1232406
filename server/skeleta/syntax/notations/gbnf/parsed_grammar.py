"""The `ParsedGrammar` of GBNF, and the differences between its reading and llama.cpp's."""

import re
from collections.abc import Iterator, Sequence

from skeleta.diagnostics import SYNTAX_ERROR_CODE, Diagnostic, Fix, RelatedInformation, Severity
from skeleta.grammar.analysis.reachability import compute_reachable
from skeleta.grammar.edit import GrammarEdit
from skeleta.grammar.helpers import HelperName
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.parsed_grammar import EbnfParsedGrammar
from skeleta.syntax.notations.gbnf.left_recursion import iter_left_recursion_errors
from skeleta.syntax.notations.gbnf.parser import START_NAME, parse_gbnf
from skeleta.syntax.notations.gbnf.printer import GbnfPrinter
from skeleta.syntax.notations.gbnf.rules import LEFT_RECURSION, LLAMA_SYNTAX
from skeleta.syntax.notations.gbnf.stack_count import count_initial_stacks
from skeleta.syntax.protocol import CompletionKind, ParsedGrammar, SourceInfo
from skeleta.syntax.source_map import OccurrenceRole
from skeleta.text.edit import Edit
from skeleta.text.messages import format_count
from skeleta.text.span import Span

_MAX_LLAMA_REPETITION_COUNT = 1_999
_MAX_LLAMA_STACK_COUNT = 30_000
"""llama.cpp compares each stack with all others, so this many take seconds for each character."""


class GbnfParsedGrammar(EbnfParsedGrammar):
    completion_kind = CompletionKind.NONTERMINAL
    opaque_text_pattern = re.compile(
        r'"(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|\{[^}]*\}|(?P<open>["\[{].*)'
    )

    def __init__(self, text: str, info: SourceInfo, previous: ParsedGrammar | None) -> None:
        tree, self._replaced_definitions = parse_gbnf(text)
        printer = GbnfPrinter(allows_underscores=any("_" in node.name for node in tree.statements))
        super().__init__(text, tree, printer, previous)
        self._info = info

    def compute_diagnostics(self, code: str) -> Sequence[Diagnostic]:
        if code == LEFT_RECURSION.code:
            return list(iter_left_recursion_errors(self))
        if code == LLAMA_SYNTAX.code:
            return [
                *self._check_names(),
                *self._check_counts(),
                *self._check_definitions(),
                *self._check_stacks(),
            ]
        errors = super().compute_diagnostics(code)
        return errors or (list(self._check_root()) if code == SYNTAX_ERROR_CODE else [])

    def _check_root(self) -> Iterator[Diagnostic]:
        if self.tree.statements and not (self.tree.start_span or self._info.start):
            first = self.tree.statements[0]
            position = Span(first.span.line, 0, first.span.line, 0)
            rule = f"{START_NAME} ::= {first.name}"
            fix = Fix.from_edits(f"Add `{rule}`", [Edit(position, f"{rule}\n")])
            message = f"the grammar has no rule for `{START_NAME}`, the start symbol of GBNF"
            yield ast.make_syntax_error(message, first.name_span or first.span, [fix])

    def _check_names(self) -> Iterator[Diagnostic]:
        if self._info.extension != ".gbnf":
            return
        definitions = [
            node
            for node in self.tree.statements
            if type(node) is ast.Definition and "_" in node.name
        ]
        used_names = {*self.grammar.nonterminals, *self.grammar.undefined_nonterminals}
        renames = {}
        for definition in definitions:
            renames[definition.name] = make_fresh_name(
                definition.name.replace("_", "-"), used_names
            )
            used_names.add(renames[definition.name])
        title = f"Replace the underscores in {format_count(len(renames), 'name')}"
        fixes = (Fix(title, GrammarEdit(rename=renames)),)
        for name, span, *_ in definitions:
            message = f"llama.cpp refuses an underscore in a name: write `{renames[name]}`"
            yield Diagnostic(LLAMA_SYNTAX.code, Severity.ERROR, message, span, fixes=fixes)

    def _check_counts(self) -> Iterator[Diagnostic]:
        spans = (
            use.expression.span
            for name, uses in self.lowering.uses.items()
            if isinstance(name, HelperName)
            and (name.bounds[1] or name.bounds[0]) > _MAX_LLAMA_REPETITION_COUNT
            for use in uses
        )
        message = (
            f"llama.cpp expands at most {_MAX_LLAMA_REPETITION_COUNT:,} copies of an item:"
            " use a lower count, or `*` or `+`"
        )
        for span in dict.fromkeys(spans):
            yield Diagnostic(LLAMA_SYNTAX.code, Severity.ERROR, message, span)

    def _check_stacks(self) -> Iterator[Diagnostic]:
        grammar, counts = self.grammar, count_initial_stacks(self.grammar)
        reachable = compute_reachable(grammar, [self._info.start or grammar.start])
        names = (name for name in grammar.nonterminals if name in reachable)
        name = max(names, key=lambda name: counts[name], default="")
        if counts.get(name, 0) > _MAX_LLAMA_STACK_COUNT:
            origin = self.source_map.get_rule_origins(grammar.rule_indices_by_lhs[name][0])[0]
            message = (
                f"llama.cpp stalls on this grammar: `{name}` can start in at least"
                f" {counts[name]:,} ways, and it keeps a stack for each. Factor out common"
                " prefixes, or use an engine with a chart parser"
            )
            yield Diagnostic(LLAMA_SYNTAX.code, Severity.WARNING, message, origin.lhs)

    def _check_definitions(self) -> Iterator[Diagnostic]:
        for name, span, *_ in self._replaced_definitions:
            occurrences = self.source_map.find_occurrences(name)
            last_span = next(
                i.span for i in reversed(occurrences) if i.role is OccurrenceRole.DEFINITION
            )
            message = (
                f"this definition of `{name}` has no effect, because the one on line"
                f" {last_span.line + 1} replaces it: join their alternatives with `|`"
            )
            related = (RelatedInformation(last_span, f"`{name}` is defined again"),)
            yield Diagnostic(LLAMA_SYNTAX.code, Severity.WARNING, message, span, related)
