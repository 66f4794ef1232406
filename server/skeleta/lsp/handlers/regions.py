"""The request that lists the grammars of a file."""

from skeleta.lsp import messages
from skeleta.lsp.server import server


@server.register_handler("skeleta/regions", params_type=messages.CursorParams)
def handle_regions(params: messages.CursorParams) -> messages.RegionsResponse:
    version = server.get_file_version(params.uri)
    cursor = version.find_cursor(params.position)
    key_at_cursor = cursor[0].key if cursor else None
    return messages.RegionsResponse(version.snapshot.version, list(version.states), key_at_cursor)
