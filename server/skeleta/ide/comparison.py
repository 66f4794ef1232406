"""Comparison of the grammar in an editor with an earlier revision of its file."""

from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.comparison import Comparison, compare_grammars
from skeleta.errors import SkeletaError
from skeleta.ide.comparison_figures import DifferenceFigure, iter_difference_figures
from skeleta.ide.editor_encoding import REPLACEMENT_CHARACTER, infer_editor_codec
from skeleta.ide.incomplete_grammar import find_syntax_defect
from skeleta.render import Theme
from skeleta.syntax import Document, read_source_file
from skeleta.text.lines import split_lines
from skeleta.workspace.encoding import decode_file
from skeleta.workspace.git import RevisionReader


class RevisionInput(NamedTuple):
    """The undecoded inputs of a comparison.

    Attributes:
        revision: The name of the earlier revision, such as `HEAD`.
        revision_data: The content of the file at that revision.
        file_name: The name of the file, for the report.
        saved_data: The content of the file on disk.
        editor_encoding: The editor's name for the encoding of the file, if it reports one.
    """

    revision: str
    revision_data: bytes
    file_name: str
    saved_data: bytes
    editor_encoding: str | None = None


class RevisionComparison(NamedTuple):
    """`summaries` has the verdicts and notes of `report`, and `figures` has its trees."""

    comparison: Comparison
    report: str
    summaries: list[str]
    figures: list[DifferenceFigure]
    revision_text: str


class _DecodedTexts(NamedTuple):
    """`is_lossy` is true if both texts have replacement characters for undecodable bytes."""

    revision_text: str
    current_text: str
    is_lossy: bool = False


def compare_with_revision(
    document: Document, budget: Budget, inputs: RevisionInput, theme: Theme = Theme.LIGHT
) -> RevisionComparison:
    """Compare the grammar at `inputs.revision` with `document`, with both decoded alike.

    Raises:
        SkeletaError: The revision lacks the grammar, or one of the two has a syntax error.
    """
    texts = _decode_texts(document.text, inputs)
    revision_document = _read_revision_document(document, texts.revision_text, inputs.revision)
    current_document = document.reparse_text(texts.current_text)
    names = inputs.revision, inputs.file_name
    for name, version in zip(names, (revision_document, current_document), strict=True):
        if defect := find_syntax_defect(version):
            raise SkeletaError(f"cannot compare: {name} has a {defect.message}")
    comparison = compare_grammars(revision_document.grammar, current_document.grammar, budget)
    documents = revision_document, current_document
    notes = []
    if texts.is_lossy:
        notes.append(
            f"Note: the editor could not decode some characters of {inputs.file_name}, so "
            "differences between them are ignored. Reopen the file in its encoding."
        )
    report = "\n".join([*comparison.format_report(names, documents), *notes])
    summaries = comparison.format_summaries(names)
    if comparison.probability_witness:
        summaries[-1] += f" `{comparison.format_probability_tree()}`"
    summaries += [*comparison.format_notes(names), *notes]
    figures = list(iter_difference_figures(comparison, documents, theme))
    return RevisionComparison(comparison, report, summaries, figures, texts.revision_text)


def _read_revision_document(document: Document, text: str, revision: str) -> Document:
    """Return the counterpart of `document` in `text`, with the imported files of `revision`."""
    info = document.info._replace(read_import=RevisionReader(revision))
    if document.region.is_entire_file:
        info = info._replace(notation=document.notation.name)
    for revision_document in read_source_file(text, info).documents:
        if revision_document.key == document.key:
            return revision_document
    raise SkeletaError(f"cannot compare: {revision} has no readable grammar `{document.key}`")


def _decode_texts(editor_text: str, inputs: RevisionInput) -> _DecodedTexts:
    revision, revision_data, file_name, saved_data, editor_encoding = inputs
    codec = infer_editor_codec(saved_data, editor_text, editor_encoding)
    saved_text = _decode_with_replacement(saved_data, codec)
    revision_text = _decode_with_replacement(revision_data, codec)
    if REPLACEMENT_CHARACTER not in editor_text:
        if REPLACEMENT_CHARACTER in revision_text:
            # The file was converted to another encoding after the revision.
            revision_text = decode_file(revision, revision_data).text
        return _DecodedTexts(revision_text, editor_text)
    if split_lines(saved_text) == split_lines(editor_text):
        # The editor lost characters but has no unsaved change, so compare the saved bytes.
        saved_file = decode_file(file_name, saved_data)
        if saved_file.is_encoding_guessed:
            revision_text = decode_file(revision, revision_data, saved_file.encoding).text
        return _DecodedTexts(revision_text, saved_file.text)
    return _DecodedTexts(revision_text, editor_text, is_lossy=True)


def _decode_with_replacement(data: bytes, codec: str) -> str:
    return data.decode(codec, "replace").removeprefix("\ufeff")
