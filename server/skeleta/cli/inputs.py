"""Resolving command-line arguments to grammar files and data files."""

import glob
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from skeleta.cli.arguments import InputArguments
from skeleta.cli.output.streams import print_note
from skeleta.errors import GrammarSyntaxError, SkeletaError
from skeleta.gc_tuning import freeze_large_allocation
from skeleta.syntax import (
    Document,
    SourceFile,
    SourceInfo,
    get_grammar_extensions,
    get_host_extensions,
    read_source_file,
)
from skeleta.text.lines import split_lines
from skeleta.text.messages import format_list
from skeleta.text.span import Span
from skeleta.workspace.discovery import is_grammar_file, iter_grammar_paths, split_grammar_key
from skeleta.workspace.encoding import TextFile, read_file
from skeleta.workspace.input_warnings import (
    find_encoding_warning,
    iter_document_warnings,
    iter_symbol_texts,
)
lazy from skeleta.lint.start_symbol import infer_start_symbol
lazy from skeleta.workspace.git import RevisionReader, read_revision

_MAX_LISTED_ERRORS = 10
_DATA_COMMENT_MARKERS = ("#", "%", ";")


class FileInput(NamedTuple):
    """A file, and all the grammars in it."""

    file: TextFile
    source_file: SourceFile


class GrammarInput(NamedTuple):
    """A file, and the one grammar in it that a command works on."""

    file: TextFile
    document: Document


class InputError(NamedTuple):
    """A file or directory that could not be processed. `message` includes its name."""

    path: str
    message: str


def load_grammar(
    name: str, arguments: InputArguments, *, allow_empty: bool = False
) -> GrammarInput:
    """Read the grammar `name`, and print a note for each doubt about its meaning.

    Args:
        name: A path, `-` or `REV:path`, optionally followed by `::KEY` to select one grammar.
        arguments: The encoding, the notation and the start symbol.
        allow_empty: Whether to accept a file without rules.

    Raises:
        SkeletaError: The grammar cannot be read, has a syntax error or is empty.
    """
    name, key = split_grammar_key(name)
    file, source_file = _read_grammar_file(name, arguments)
    document = _select_document(file, source_file, key)
    for region in source_file.unreadable_regions if key is None else ():
        print_note(f"{_format_location(file, region.diagnostic.span)}: {region.diagnostic.message}")
    require_valid_syntax(file, document)
    if not document.grammar.rules and not allow_empty:
        raise SkeletaError(f"{file.name} has no rules")
    for warning in iter_document_warnings(document):
        print_note(f"{file.name}: {warning}")
    return GrammarInput(file, document)


def _select_document(file: TextFile, source_file: SourceFile, key: str | None) -> Document:
    try:
        return source_file.get_document(key)
    except GrammarSyntaxError as error:
        raise SkeletaError(f"{_format_location(file, error.span)}: {error.reason}") from None
    except SkeletaError as error:
        keys = [document.key for document in source_file.documents]
        example = f", as in {file.name}::{keys[0]}" if keys and key is None else ""
        raise SkeletaError(f"{file.name}: {error}{example}") from None


def _format_location(file: TextFile, span: Span) -> str:
    return f"{file.name}:{span.line + 1}:{span.column + 1}"


def require_valid_syntax(file: TextFile, document: Document) -> None:
    """Raise `SkeletaError` with one line for each syntax error of `document`, if it has any."""
    lines = [
        f"{_format_location(file, error.span)}: {error.message}"
        for error in document.errors[:_MAX_LISTED_ERRORS]
    ]
    if (omitted_count := len(document.errors) - _MAX_LISTED_ERRORS) > 0:
        lines.append(f"and {omitted_count:,} more: `skeleta check` lists them")
    if lines:
        raise SkeletaError("\n".join(lines))


def warn_of_suspicious_start(grammar_input: GrammarInput) -> bool:
    """Print a note and return True if another nonterminal looks like the intended start symbol."""
    file, document = grammar_input
    root = infer_start_symbol(document)
    if root is None:
        return False
    declaration = document.printer.format_start_declaration(root)
    remedy = f" If it is, add `{declaration}`." if declaration else ""
    print_note(
        f"{file.name}: the start symbol is `{document.grammar.start}`, "
        f"but `{root}` looks like the root.{remedy}"
    )
    return True


def iter_file_inputs(
    names: Iterable[str], arguments: InputArguments, *, only_grammars: bool = False
) -> Iterator[FileInput | InputError]:
    """Yield each file that `names` select, or the reason why it cannot be read.

    Args:
        names: Files, directories and wildcard patterns.
        arguments: The encoding, the notation and the start symbol.
        only_grammars: Skip a named file that is another program's configuration, and accept a
            directory without grammars.
    """
    names = dict.fromkeys(_expand_wildcards(names))
    skipped_names = []
    for name in names:
        if not Path(name).is_dir():
            file_inputs = list(_iter_named_input(name, arguments, skip_non_grammar=only_grammars))
            skipped_names += [] if file_inputs else [name]
            yield from file_inputs
            continue
        is_empty = True
        for file_input in _iter_directory_inputs(Path(name), arguments):
            is_empty = False
            yield file_input
        if is_empty and not only_grammars:
            all_extensions = *get_grammar_extensions(), *get_host_extensions()
            extensions = format_list(all_extensions, "or", max_count=20)
            yield InputError(name, f"{name} contains no grammar in a {extensions} file")
    # `*.py` names files without a grammar too. It is an error only if nothing else is selected.
    if len(skipped_names) == len(names) and not only_grammars:
        for name in skipped_names:
            yield InputError(name, f"{name} passes no grammar to NLTK's `fromstring` or to `Lark`")


def _iter_named_input(
    name: str, arguments: InputArguments, *, skip_non_grammar: bool
) -> Iterator[FileInput | InputError]:
    """Yield the file `name` if it has grammars: all of them, or the one that `::KEY` selects."""
    name, key = split_grammar_key(name)
    for file_input in _iter_file_input(name, arguments, skip_non_grammar=skip_non_grammar):
        if isinstance(file_input, InputError):
            yield file_input
        elif key is not None:
            file, source_file = file_input
            try:
                document = _select_document(file, source_file, key)
                yield FileInput(file, source_file.select_documents([document.key]))
            except SkeletaError as error:
                yield InputError(name, str(error))
        elif file_input.source_file.keys:
            yield file_input


def _expand_wildcards(names: Iterable[str]) -> Iterator[str]:
    """Expand the patterns that the shell left unexpanded, as Windows shells always do."""
    for name in names:
        # Path.glob rejects absolute patterns.
        matches = [] if Path(name).exists() else sorted(glob.glob(name, recursive=True))  # noqa: PTH207
        yield from matches or [name]


def _iter_directory_inputs(
    directory: Path, arguments: InputArguments
) -> Iterator[FileInput | InputError]:
    listing_errors: list[OSError] = []
    for path in iter_grammar_paths(directory, listing_errors.append):
        yield from _iter_named_input(str(path), arguments, skip_non_grammar=True)
    for error in listing_errors:
        yield InputError(str(error.filename), f"cannot read {error.filename}: {error.strerror}")


def _iter_file_input(
    name: str, arguments: InputArguments, *, skip_non_grammar: bool
) -> Iterator[FileInput | InputError]:
    try:
        file, info = _read_named_file(name, arguments.encoding)
        if not skip_non_grammar or is_grammar_file(file.name, file.text):
            yield _parse_grammar_file(file, info, arguments)
    except SkeletaError as error:
        yield InputError(name, str(error) if name in str(error) else f"{name}: {error}")


def _read_grammar_file(name: str, arguments: InputArguments) -> FileInput:
    return _parse_grammar_file(*_read_named_file(name, arguments.encoding), arguments)


def _read_named_file(name: str, encoding: str | None) -> tuple[TextFile, SourceInfo]:
    """Return the file `name`, with its path and the source of its imports."""
    revision, colon, path = name.partition(":")
    if colon and not Path(name).drive and not Path(name).exists():
        info = SourceInfo(PurePath(path), read_import=RevisionReader(revision))
        return read_revision(revision, Path(path), encoding), info
    file = read_file(name, encoding)
    return file, SourceInfo(file.path)


def _parse_grammar_file(file: TextFile, info: SourceInfo, arguments: InputArguments) -> FileInput:
    info = info._replace(notation=arguments.notation, encoding=file.encoding, start=arguments.start)
    with freeze_large_allocation():
        source_file = read_source_file(file.text, info)
    if file.is_encoding_guessed:
        _warn_of_guessed_encoding(file, iter_symbol_texts(source_file))
    return FileInput(file, source_file)


def load_data_file(name: str, encoding: str | None) -> TextFile:
    """Read a file of sentences or trees, and print a note if its words depend on a guess."""
    file = read_file(name, encoding)
    if file.is_encoding_guessed:
        lines = [
            line for line in split_lines(file.text) if not line.startswith(_DATA_COMMENT_MARKERS)
        ]
        _warn_of_guessed_encoding(
            file, (word.strip("()") for line in lines for word in line.split())
        )
    return file


def _warn_of_guessed_encoding(file: TextFile, words: Iterable[str]) -> None:
    if warning := find_encoding_warning(words):
        print_note(f"{file.name}: {warning}. If that is wrong, pass `--encoding`.")
