"""The request that compares an open grammar with a git revision of its file."""

import asyncio
from pathlib import Path

from lsprotocol import types

from skeleta.errors import SkeletaError
from skeleta.ide.comparison import RevisionInput, compare_with_revision
from skeleta.ide.comparison_figures import DifferenceFigure
from skeleta.lsp.messages import CompareParams, CompareResponse, DifferenceItem, RuleItem
from skeleta.lsp.server import server
from skeleta.lsp.workers.dispatch import run_on_document
from skeleta.workspace.git import read_revision_bytes


@server.register_handler("skeleta/compare", params_type=CompareParams)
async def handle_compare(params: CompareParams) -> CompareResponse:
    version = server.get_file_version(params.uri)
    document = version.get_document(params.region)
    if version.file.path is None:
        raise SkeletaError(
            f"cannot compare with {params.revision}: this grammar is not a file on disk. "
            "Save it in a git repository and commit it first."
        )
    inputs = await asyncio.to_thread(_read_inputs, version.file.path, params)
    theme = server.client.hover_style.theme
    result = await run_on_document(version, document, compare_with_revision, inputs, theme)
    comparison = result.comparison
    return CompareResponse(
        version=version.snapshot.version,
        structure=comparison.structure,
        sentences=comparison.sentences,
        probabilities=comparison.probabilities,
        report=result.report,
        summaries=result.summaries,
        differences=list(map(_convert_figure, result.figures)),
        revision_text=result.revision_text,
    )


def _convert_figure(figure: DifferenceFigure) -> DifferenceItem:
    rules = {
        str(index): RuleItem(types.Range(types.Position(line, 0), types.Position(line, 0)), text)
        for index, (text, line) in figure.rules.items()
    }
    responsible = list(map(str, figure.responsible_indices))
    return DifferenceItem(
        figure.kind, figure.only_in, figure.sentence, figure.svg, rules, responsible
    )


def _read_inputs(path: Path, params: CompareParams) -> RevisionInput:
    revision_data = read_revision_bytes(params.revision, path)
    try:
        saved_data = path.read_bytes()
    except OSError:  # The file was deleted while open, so the revision is the best evidence.
        saved_data = revision_data
    return RevisionInput(params.revision, revision_data, path.name, saved_data, params.encoding)
