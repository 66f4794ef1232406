"""Writing an edited grammar so that the tool that loads its file can still load it."""

from pathlib import Path

from skeleta.cli.inputs import GrammarInput
from skeleta.cli.output.streams import print_note
from skeleta.errors import SkeletaError
from skeleta.syntax import Document, read_source_file
from skeleta.workspace.atomic_write import write_file


def write_grammar_file(grammar_input: GrammarInput, text: str) -> str:
    """Write `text`, an edited version of the input file, and return the name of the written file.

    NLTK selects its reader by file extension, so adding weights to a `.cfg` file or removing them
    from a `.pcfg` file would make it unloadable. In that case the input stays unchanged, and `text`
    is written to a new file with the matching extension.

    Raises:
        SkeletaError: The file cannot be written, or the new file already exists.
    """
    file, document = grammar_input
    load_error = None if document.load_error else document.reparse_text(text).load_error
    if load_error is None or file.path is None:
        write_file(file, text)
        return file.name
    path = (
        _find_loadable_path(document, file.path, text) if document.region.is_entire_file else None
    )
    if path is None:
        remedy = "" if document.region.is_entire_file else ": change the call first"
        raise SkeletaError(f"{file.name} is unchanged, because {load_error}{remedy}")
    data = file.encode_text(text)
    try:
        with path.open("xb") as stream:
            stream.write(data)
    except FileExistsError:
        raise SkeletaError(
            f"{file.name} is unchanged, because {load_error}. "
            f"The result belongs in {path}, which already exists: delete it, or pass it instead"
        ) from None
    print_note(f"{file.name} is unchanged, because {load_error}.")
    return str(path)


def _find_loadable_path(document: Document, path: Path, text: str) -> Path | None:
    """Return `path` with an extension under which `text` loads in the notation of `document`."""
    for extension in document.notation.extensions:
        candidate = path.with_suffix(extension)
        source_file = read_source_file(text, document.info._replace(path=candidate))
        if source_file.get_document(document.key).load_error is None:
            return candidate
    return None
