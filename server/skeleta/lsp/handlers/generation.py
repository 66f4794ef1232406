"""The request that generates sentences."""

from skeleta.ide.generation import generate_sentences
from skeleta.lsp.messages import GenerateParams, GenerateResponse
from skeleta.lsp.server import server
from skeleta.lsp.workers.dispatch import run_on_document


@server.register_handler("skeleta/generate", params_type=GenerateParams)
async def handle_generate(params: GenerateParams) -> GenerateResponse:
    version = server.get_file_version(params.uri)
    document = version.get_document(params.region)
    sentences = await run_on_document(
        version, document, generate_sentences, params.count, params.seed
    )
    return GenerateResponse(version.snapshot.version, sentences)
