"""`skeleta diagram`."""

from argparse import ArgumentParser

from skeleta.cli.arguments import (
    InputArguments,
    add_file_argument,
    add_input_options,
    add_output_option,
    add_theme_option,
)
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.inputs import load_grammar
from skeleta.render import Theme, render_diagrams


class _DiagramArguments(InputArguments):
    file: str
    name: str | None
    format: str | None
    theme: str
    output: str | None


def add_arguments(parser: ArgumentParser) -> None:
    add_file_argument(parser)
    parser.add_argument(
        "name", metavar="NAME", nargs="?", help="The nonterminal to draw (default: all of them)."
    )
    parser.add_argument(
        "--format",
        choices=("svg", "html"),
        help="One image, or one page with links (default: html for such an --output, else svg).",
    )
    add_theme_option(parser)
    add_output_option(parser)
    add_input_options(parser)


def run_command(arguments: _DiagramArguments) -> ExitCode:
    document = load_grammar(arguments.file, arguments).document
    is_page = str(arguments.output).lower().endswith((".html", ".htm"))
    output_format = arguments.format or ("html" if is_page else "svg")
    print(render_diagrams(document, arguments.name, output_format, Theme(arguments.theme)))
    return ExitCode.SUCCESS
