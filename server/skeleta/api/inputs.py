"""Conversion of the API's grammar arguments to documents and grammars."""

import warnings
from collections.abc import Iterable
from functools import lru_cache
from os import PathLike, fspath
from pathlib import Path
from weakref import WeakKeyDictionary

from skeleta.api.nltk_objects import NltkGrammar, convert_from_nltk_grammar
from skeleta.errors import SkeletaError
from skeleta.gc_tuning import raise_gc_threshold
from skeleta.grammar import Grammar
from skeleta.grammar.dispatch import is_feature_grammar
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax import (
    Document,
    SourceFile,
    SourceInfo,
    is_grammar_text,
    read,
    read_source_file,
    write,
)
from skeleta.workspace.discovery import split_grammar_key
from skeleta.workspace.encoding import read_file
from skeleta.workspace.input_warnings import (
    find_encoding_warning,
    iter_document_warnings,
    iter_symbol_texts,
)
lazy from skeleta.editing import apply_grammar_edit

type GrammarLike = Document | Grammar | NltkGrammar | PathLike[str] | str
"""A string is grammar text if it contains a line end or is a rule, and otherwise a path."""

# A loop that passes the same text or NLTK grammar in each call reuses the parser's tables.
_read_cached_source_file = lru_cache(maxsize=4)(read_source_file)
_converted_grammars: WeakKeyDictionary[NltkGrammar, Grammar] = WeakKeyDictionary()
_validated_documents: WeakKeyDictionary[Document, None] = WeakKeyDictionary()


@raise_gc_threshold()
def load(
    source: GrammarLike,
    *,
    encoding: str | None = None,
    notation: str | None = None,
    start: str | None = None,
) -> Document:
    """Read a grammar. Syntax errors are not raised, but listed in the result's `errors`.

    Load a large grammar once and pass the result to the other functions, because it caches the
    parser's tables.

    Args:
        source: A path, grammar text, a `Grammar`, or any of NLTK's grammars. The path of a
            Python file or a notebook with several grammars ends in `::NAME` or `::NUMBER`.
        encoding: The file's encoding, if it is not UTF-8, UTF-16 or Windows-1252.
        notation: The notation's name. By default the file extension selects it.
        start: The start symbol of a file or text, instead of the notation's default.

    Returns:
        A `Document`, with `grammar`, `text`, `examples` and `errors`.

    Raises:
        SkeletaError: The file cannot be read.

    Example:
        >>> skeleta.load("grammars/astronomer.pcfg").grammar.size
        Size(nonterminals=8, rules=13)
    """
    if isinstance(source, Document):
        return source
    if isinstance(source, str | PathLike):
        return _read_source(source, encoding, notation, start).get_document()
    grammar = load_grammar(source)
    if is_feature_grammar(grammar):
        info = SourceInfo(notation="features", start=start)
        return _read_cached_source_file(grammar.format_text(), info).get_document()
    try:
        edit = GrammarEdit(append=grammar.rules, start=grammar.start)
        return apply_grammar_edit(read(""), edit).document
    except SkeletaError:  # No file can contain a name such as the treebank's `#`.
        return read(write(grammar))


def load_source_file(source: GrammarLike) -> SourceFile:
    """Like `load`, but return all grammars of a Python file or a notebook without `::KEY`."""
    if not isinstance(source, str | PathLike):
        return SourceFile.from_document(load(source))
    source_file = _read_source(source)
    if not source_file.keys:
        raise SkeletaError("the file contains no grammar")
    return source_file


def _read_source(
    source: str | PathLike[str],
    encoding: str | None = None,
    notation: str | None = None,
    start: str | None = None,
) -> SourceFile:
    if isinstance(source, str) and ("\n" in source or is_grammar_text(source)):
        return _read_cached_source_file(source, SourceInfo(notation=notation, start=start))
    name, key = split_grammar_key(fspath(source))
    path = Path(name)
    file = read_file(path, encoding)
    info = SourceInfo(path, notation=notation, encoding=file.encoding, start=start)
    source_file = _read_cached_source_file(file.text, info)
    if file.is_encoding_guessed and (
        warning := find_encoding_warning(iter_symbol_texts(source_file))
    ):
        emit_warnings([f"{path}: {warning}. If that is wrong, call `load` with `encoding`."])
    if key is None:
        return source_file
    return source_file.select_documents([source_file.get_document(key).key])


def load_valid_document(source: GrammarLike) -> Document:
    """Return `load(source)`, and warn once of guessed readings and undefined nonterminals.

    Raises:
        SkeletaError: The grammar has a syntax error or no rules.
    """
    document = load(source)
    if document not in _validated_documents:
        document.require_no_syntax_errors()
        if not document.grammar.rules:
            raise SkeletaError("the grammar has no rules")
        emit_warnings(iter_document_warnings(document))
        _validated_documents[document] = None
    return document


def load_grammar(source: GrammarLike) -> Grammar:
    """Return the grammar of `load_grammar_or_document(source)`."""
    loaded = load_grammar_or_document(source)
    return loaded if isinstance(loaded, Grammar) else loaded.grammar


def load_grammar_or_document(source: GrammarLike) -> Grammar | Document:
    """Return a valid document if `source` has text. An NLTK object keeps its names as a grammar."""
    if isinstance(source, Grammar):
        return source
    if isinstance(source, Document | str | PathLike):
        return load_valid_document(source)
    if not isinstance(source, NltkGrammar):
        raise TypeError(f"expected a grammar, its text or its path, not {type(source).__name__}")
    if source not in _converted_grammars:
        _converted_grammars[source] = convert_from_nltk_grammar(source)
    return _converted_grammars[source]


def emit_warnings(messages: Iterable[str]) -> None:
    """Emit each of `messages` as a Python warning, attributed to the API's caller."""
    # The wrapper of `raise_gc_threshold` is in contextlib.
    internal_paths = str(Path(__file__).parent), raise_gc_threshold.__code__.co_filename
    for message in messages:
        warnings.warn(message, skip_file_prefixes=internal_paths, stacklevel=2)


def names_sentence_file(source: str) -> bool:
    """Return whether `source` is the path of a file, or looks like the missing file `NAME.txt`."""
    return Path(source).is_file() or (source.endswith(".txt") and len(source.split()) == 1)
