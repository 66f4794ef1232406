"""Search for nonterminals by name, in open files and on disk."""

from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from skeleta.budget import Budget
from skeleta.errors import SkeletaError
from skeleta.ide.fuzzy_match import rank_matches
from skeleta.ide.symbols import DocumentSymbol, find_first_definition, is_helper
from skeleta.syntax import SourceFile, SourceInfo, read_source_file
from skeleta.workspace.discovery import is_grammar_file, iter_grammar_paths
from skeleta.workspace.encoding import read_file

_MAX_SYMBOLS = 300


def search_file(source_file: SourceFile, query: str) -> list[DocumentSymbol]:
    """Return the first definition of each nonterminal that matches `query`, best match first."""
    definitions = (
        find_first_definition(document, name)
        for document in source_file.documents
        for name in rank_matches(document.grammar.rule_indices_by_lhs, query)
        if not is_helper(document, name)
    )
    return list(islice(filter(None, definitions), _MAX_SYMBOLS))


def search_directories(
    directories: Iterable[Path], excluded_paths: Container[Path], query: str, budget: Budget
) -> Iterator[tuple[Path, SourceFile, list[DocumentSymbol]]]:
    """Yield each grammar file under `directories` with its matches for `query`.

    Unreadable files are skipped. The search stops when `budget` expires, or after the file that
    brings the number of matches to `_MAX_SYMBOLS`.
    """
    symbol_count = 0
    for directory in directories:
        for path in iter_grammar_paths(directory):
            if budget.is_expired or symbol_count >= _MAX_SYMBOLS:
                return
            if path in excluded_paths:
                continue
            try:
                source_file = _read_saved_file(path, path.stat().st_mtime_ns)
            except SkeletaError, OSError:
                continue
            if source_file is not None:
                symbols = search_file(source_file, query)
                symbol_count += len(symbols)
                yield path, source_file, symbols


@lru_cache(maxsize=256)
def _read_saved_file(path: Path, _modification_time: int) -> SourceFile | None:
    """Return the file, or None if it is not a grammar. `_modification_time` is a cache key."""
    text = read_file(path).text
    return read_source_file(text, SourceInfo(path)) if is_grammar_file(path.name, text) else None
