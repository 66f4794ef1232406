"""The subcommands, one per module.

Each module defines `add_arguments(parser)` and `run_command(arguments)`, and is imported only when
its command runs. The command-line reference is generated from the parsers.
"""

import argparse
from functools import partial
from importlib import import_module

from skeleta.version import VERSION

COMMAND_SUMMARIES = {
    "check": "Report every diagnostic that the editor shows.",
    "info": "Show a grammar's sizes and its skeletal alphabet.",
    "minimize": "Print a smaller grammar with the same skeletons and probabilities.",
    "learn": "Learn a grammar from bracketed examples, or from queries to another grammar.",
    "compare": "Decide whether two grammars have the same skeletons, sentences and probabilities.",
    "parse": "Show a sentence's parse trees and probabilities, or why it does not parse.",
    "ambiguity": "Find a sentence with two parse trees, or prove that there is none.",
    "conflicts": "List LALR(1) or LL(1) conflicts, each with an example input.",
    "generate": "Print sentences of a grammar, shortest first or sampled.",
    "coverage": "List the rules that no test sentence uses.",
    "test": "Run many grammars against one sentence file and a reference grammar.",
    "train": "Estimate a grammar's probabilities from trees or sentences.",
    "evaluate": "Score a grammar's best trees against a treebank, as evalb does.",
    "format": "Format grammar files in place. Only whitespace changes.",
    "convert": "Print a grammar in another notation, and report what had to change.",
    "diagram": "Draw railroad diagrams, as SVG or as one HTML page.",
    "serve": "Run the language server on standard input and output.",
}

_SETUP_FORMATTER = partial(argparse.HelpFormatter, width=80)
"""Validates added arguments. Without a width, argparse imports `shutil` to query the terminal."""


class _VersionAction(argparse.Action):
    """Like argparse's `version` action, which imports the modules that wrap and color help."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(f"skeleta {VERSION}")
        parser.exit()


def build_main_parser() -> argparse.ArgumentParser:
    """Return the parser for a command line that does not start with a command name."""
    parser = argparse.ArgumentParser(
        "skeleta",
        description="Minimize, check and explain context-free grammars.",
        epilog="Exit status: 0 success, 1 negative answer, 2 usage or input error, 3 undecided.",
        formatter_class=_SETUP_FORMATTER,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_VersionAction, nargs=0, help="Print the version.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", prog=parser.prog)
    for name, summary in COMMAND_SUMMARIES.items():
        subparsers.add_parser(name, help=summary, formatter_class=_SETUP_FORMATTER)
    parser.formatter_class = argparse.HelpFormatter
    return parser


def build_command_parser(name: str) -> argparse.ArgumentParser:
    """Return the parser of the command `name`. Its result has the command's `run_command`."""
    command_module = import_module(f"{__name__}.{name}")
    parser = argparse.ArgumentParser(
        f"skeleta {name}",
        description=COMMAND_SUMMARIES[name],
        formatter_class=_SETUP_FORMATTER,
        allow_abbrev=False,
    )
    command_module.add_arguments(parser)
    parser.set_defaults(run_command=command_module.run_command)
    parser.formatter_class = argparse.HelpFormatter
    return parser
