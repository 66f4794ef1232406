"""Code lenses above the first rule of each start symbol."""

from lsprotocol import types

from skeleta.ide.status import compute_code_lenses
from skeleta.lsp import to_proto
from skeleta.lsp.server import server


@server.register_handler(types.TEXT_DOCUMENT_CODE_LENS)
def handle_code_lens(params: types.CodeLensParams) -> list[types.CodeLens]:
    version = server.get_file_version(params.text_document.uri)
    snapshot = version.snapshot
    lenses = []
    for state in version.states.values():
        arguments = [snapshot.uri]
        if region := snapshot.get_region_name(state.document):
            arguments.append(region)
        for lens in compute_code_lenses(state.build_summary()):
            if not snapshot.source_file.contains_span(lens.span):
                continue
            is_clickable = lens.opens_suggestion and server.client.has_commands
            command_id = "skeleta.minimize" if is_clickable else ""
            command = types.Command(lens.title, command_id, arguments=arguments)
            lenses.append(types.CodeLens(to_proto.convert_span(snapshot, lens.span), command))
    return lenses
