"""Completion items for the context that the notation reports at the cursor."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from skeleta import lint
from skeleta.budget import Budget
from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Symbol, Terminal
from skeleta.ide.fuzzy_match import rank_matches
from skeleta.ide.symbols import is_helper
from skeleta.parsing import next_words
from skeleta.syntax import CompletionContext, CompletionKind, Document
from skeleta.text.span import Span

_MAX_ITEMS = 100


class CompletionItemKind(Enum):
    NONTERMINAL = auto()
    TERMINAL = auto()
    FEATURE = auto()
    FEATURE_VALUE = auto()
    DIAGNOSTIC_CODE = auto()
    SNIPPET = auto()


class CompletionItem(NamedTuple):
    """An item that inserts its `label`. A snippet inserts `snippet_body`, in TextMate syntax."""

    label: str
    kind: CompletionItemKind
    snippet_body: str | None = None
    description: str | None = None


class CompletionList(NamedTuple):
    """Replacements for `span`, best first. `is_truncated` is true if further items match."""

    span: Span
    items: list[CompletionItem]
    is_truncated: bool


def compute_completions(
    document: Document, budget: Budget, context: CompletionContext
) -> CompletionList:
    """Return the items for `context`, from `document.get_completion_context`.

    Only a `SENTENCE` context runs the parser, and so depends on `budget`.
    """
    match context.kind:
        case CompletionKind.SENTENCE:
            candidates = _iter_next_word_items(document, budget, context)
        case CompletionKind.DIAGNOSTIC_CODE:
            codes = rank_matches(lint.RULES, context.prefix)
            candidates = (CompletionItem(c, CompletionItemKind.DIAGNOSTIC_CODE) for c in codes)
        case CompletionKind.FEATURE | CompletionKind.FEATURE_VALUE:
            kind = CompletionItemKind[context.kind.name]
            labels = rank_matches(context.labels, context.prefix)
            candidates = (CompletionItem(label, kind) for label in labels)
        case _:
            candidates = _iter_symbol_items(document, context)
    items = list(islice(candidates, _MAX_ITEMS))
    is_truncated = next(candidates, None) is not None
    if context.allows_statement:
        items += _iter_snippet_items(document, context.prefix)
    return CompletionList(context.span, items, is_truncated)


def _iter_next_word_items(
    document: Document, budget: Budget, context: CompletionContext
) -> Iterator[CompletionItem]:
    start = context.example.start if context.example else None
    words = next_words(document.grammar, context.preceding_words, start, budget)
    for word in rank_matches(words, context.prefix):
        yield CompletionItem(document.tokenizer.join_tokens([word]), CompletionItemKind.TERMINAL)


def _iter_symbol_items(document: Document, context: CompletionContext) -> Iterator[CompletionItem]:
    """Yield matching nonterminals, then matching terminals.

    The text being typed is itself read as an undefined nonterminal or a terminal, so a symbol of
    those kinds that equals the prefix is omitted.
    """
    grammar, prefix = document.grammar, context.prefix
    if context.kind is not CompletionKind.TERMINAL:
        undefined_names = (name for name in grammar.undefined_nonterminals if name != prefix)
        names = rank_matches([*grammar.nonterminals, *undefined_names], prefix)
        visible_names = (name for name in names if not is_helper(document, name))
        yield from _iter_items(document, context, visible_names, CompletionItemKind.NONTERMINAL)
    if context.kind is not CompletionKind.NONTERMINAL:
        words = (terminal.word for terminal in grammar.terminals if terminal.word != prefix)
        terminals = map(Terminal, rank_matches(words, prefix))
        yield from _iter_items(document, context, terminals, CompletionItemKind.TERMINAL)


def _iter_items(
    document: Document,
    context: CompletionContext,
    symbols: Iterable[Symbol],
    kind: CompletionItemKind,
) -> Iterator[CompletionItem]:
    """Yield an item for each of `symbols` that the notation can spell in `context`."""
    for symbol in symbols:
        with suppress(UnsupportedEditError):
            yield CompletionItem(document.printer.format_source_symbol(symbol, context.quote), kind)


def _iter_snippet_items(document: Document, prefix: str) -> Iterator[CompletionItem]:
    snippets = {snippet.prefix: snippet for snippet in document.notation.snippets}
    for label in rank_matches(snippets, prefix):
        snippet = snippets[label]
        yield CompletionItem(label, CompletionItemKind.SNIPPET, snippet.body, snippet.description)
