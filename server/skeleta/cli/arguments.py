"""Arguments that several commands share, and validators for numeric options."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Sequence

from skeleta.budget import DEFAULT_BUDGET_SECONDS
lazy from skeleta.render import Theme


class InputArguments:
    """The parsed options that control how files are read.

    Each command declares the types of its other arguments in a subclass. At run time, the object
    is an `argparse.Namespace`.
    """

    encoding: str | None
    notation: str | None
    start: str | None


def add_input_options(parser: ArgumentParser) -> None:
    """Add the options of `InputArguments`."""
    parser.add_argument("--start", metavar="NAME", help="Use this nonterminal as the start symbol.")
    parser.add_argument(
        "--encoding",
        metavar="NAME",
        help="The encoding of the input files, if it is not UTF-8, UTF-16 or Windows-1252.",
    )
    parser.add_argument(
        "--notation", metavar="NAME", help="The grammar's notation, whatever its file extension."
    )


def add_file_argument(parser: ArgumentParser, name: str = "file") -> None:
    """Add a positional argument `name` that selects one grammar."""
    parser.add_argument(
        name,
        metavar=name.upper(),
        help="A grammar file, FILE::NAME in a Python file or a notebook, "
        "REV:path for a version in git, or - for standard input.",
    )


def add_paths_argument(parser: ArgumentParser) -> None:
    """Add the positional argument `paths`, which selects any number of grammars."""
    parser.add_argument(
        "paths",
        metavar="PATH",
        nargs="+",
        help="Grammar files, directories, wildcard patterns, or - for standard input.",
    )


def add_format_option(parser: ArgumentParser, formats: Sequence[str] = ("text", "json")) -> None:
    """Add `--format`, whose default is the first of `formats`."""
    parser.add_argument("--format", choices=formats, default=formats[0], help="The output format.")


def add_output_option(parser: ArgumentParser) -> None:
    """Add `--output`. The dispatcher implements it, so the command prints as usual."""
    parser.add_argument(
        "--output",
        metavar="PATH",
        help="Write the result to this file, in UTF-8, instead of to standard output.",
    )


def add_prose_option(parser: ArgumentParser) -> None:
    """Add `--prose`."""
    parser.add_argument(
        "--prose", action="store_true", help="Ignore case, and separate punctuation from words."
    )


def add_budget_option(
    parser: ArgumentParser, scope: str = "the search", default: float = DEFAULT_BUDGET_SECONDS
) -> None:
    """Add `--budget`. `scope` names what the time limit applies to."""
    parser.add_argument(
        "--budget",
        metavar="SECONDS",
        type=require_at_least(0.0),
        default=default,
        help=f"The time limit for {scope} (default: %(default)g).",
    )


def add_theme_option(parser: ArgumentParser) -> None:
    """Add `--theme`, whose value names a `Theme`."""
    parser.add_argument(
        "--theme",
        choices=[theme.value for theme in Theme],
        default=Theme.LIGHT.value,
        help="The colors of the SVG.",
    )


def require_at_least[N: (int, float)](minimum: N) -> Callable[[str], N]:
    """Return an argparse converter for numbers of the type of `minimum` that are not below it."""
    description = "an integer" if isinstance(minimum, int) else "a number"

    def parse_number(text: str) -> N:
        try:
            if (number := type(minimum)(text)) >= minimum:
                return number
        except ValueError:
            pass
        raise ArgumentTypeError(f"expected {description} of at least {minimum:g}, not {text!r}")

    return parse_number
