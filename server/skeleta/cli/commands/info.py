"""`skeleta info`."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Mapping

from skeleta.cli.arguments import (
    InputArguments,
    add_file_argument,
    add_format_option,
    add_input_options,
)
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.inputs import load_grammar
from skeleta.cli.output.json_output import print_json
from skeleta.cli.output.streams import print_lines
from skeleta.syntax import Document
lazy from skeleta.grammar.analysis.lookahead_sets import LookaheadSets, compute_lookahead_sets


class _InfoArguments(InputArguments):
    file: str
    first_follow: bool
    format: str


def add_arguments(parser: ArgumentParser) -> None:
    add_file_argument(parser)
    parser.add_argument(
        "--first-follow", action="store_true", help="Also show each nonterminal's FIRST and FOLLOW."
    )
    add_format_option(parser)
    add_input_options(parser)


def run_command(arguments: _InfoArguments) -> ExitCode:
    document = load_grammar(arguments.file, arguments).document
    grammar = document.grammar
    sets_by_name = compute_lookahead_sets(grammar) if arguments.first_follow else {}
    counts = {**grammar.size._asdict(), "terminals": len(grammar.terminals)}
    if arguments.format == "json":
        fields: dict[str, object] = {"start": grammar.start, **counts, "ranks": grammar.ranks}
        print_json(fields | {"first_follow": sets_by_name} if arguments.first_follow else fields)
        return ExitCode.SUCCESS
    rows = {
        "start symbol": grammar.start,
        **{name: f"{count:,}" for name, count in counts.items()},
        "skeletal alphabet": grammar.skeletal_alphabet,
        "probabilities": "yes" if grammar.is_weighted else "no",
    }
    print_lines(f"{name:<19}{value}" for name, value in rows.items())
    print_lines(_iter_set_lines(document, sets_by_name))
    return ExitCode.SUCCESS


def _iter_set_lines(document: Document, sets_by_name: Mapping[str, LookaheadSets]) -> Iterator[str]:
    """Yield the sets as textbooks write them, with `ε` for nullable and `$` for the end."""
    symbols = {
        item.word: document.printer.format_symbol(item) for item in document.grammar.terminals
    }

    def format_set(words: Iterable[str], marker: str | None) -> str:
        members = [symbols[word] for word in words]
        return f"{{{', '.join([*members, marker] if marker else members)}}}"

    for name, sets in sets_by_name.items():
        symbol = document.printer.format_symbol(name)
        yield ""
        yield f"FIRST({symbol}) = {format_set(sets.first, 'ε' if sets.nullable else None)}"
        yield f"FOLLOW({symbol}) = {format_set(sets.follow, '$' if sets.can_end else None)}"
