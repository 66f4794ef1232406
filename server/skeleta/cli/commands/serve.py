"""`skeleta serve`."""

from argparse import SUPPRESS, ArgumentParser

from skeleta.cli.exit_code import ExitCode
lazy from skeleta.lsp.deferred_types import import_protocol_types
lazy from skeleta.lsp.main import run_server


def add_arguments(parser: ArgumentParser) -> None:
    # Language clients pass `--stdio` by convention. It is the only transport.
    parser.add_argument("--stdio", action="store_true", help=SUPPRESS)


def run_command(_arguments: object) -> ExitCode:
    import_protocol_types()
    run_server()
    return ExitCode.SUCCESS
