"""The `--output` option, which sends a command's standard output to a file."""

import io
from argparse import Namespace
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from pathlib import Path

from skeleta.cli.exit_code import ExitCode
from skeleta.errors import SkeletaError
from skeleta.workspace.atomic_write import write_output_file

_GRAMMAR_PRINTING_COMMANDS = frozenset({"convert", "learn", "minimize", "train"})
_INPUT_ARGUMENTS = ("a", "b", "answers", "examples", "reference", "sentences", "trees")


def check_output_is_not_input(command: str, arguments: Namespace) -> None:
    """Reject an `--output` that names an input file, unless a grammar would replace a grammar.

    Raises:
        SkeletaError: The result of `command` would overwrite one of its inputs.
    """
    values = vars(arguments)
    input_names = [*map(values.get, _INPUT_ARGUMENTS), *values.get("paths", ())]
    is_report = values.get("diff") or values.get("format") == "json"
    if is_report or command not in _GRAMMAR_PRINTING_COMMANDS:
        input_names.append(values.get("file"))
    path = Path(arguments.output)
    for name in filter(None, input_names):
        with suppress(OSError):
            if path.is_file() and path.samefile(name):
                raise SkeletaError(f"`--output` would overwrite the input file {name}")


def run_with_output_file(run_command: Callable[[], ExitCode], name: str) -> ExitCode:
    """Call `run_command`, and then write what it printed to the file `name` in one step.

    The file stays unchanged if the command raises, or fails without printing a result.

    Raises:
        SkeletaError: The file cannot be written.
    """
    path = Path(name)
    if path.is_dir():
        raise SkeletaError(f"cannot write {name}: it is a directory")
    if not path.parent.is_dir():
        raise SkeletaError(f"cannot write {name}: the directory {path.parent} does not exist")
    buffer = io.BytesIO()
    stream = io.TextIOWrapper(buffer, "utf-8", "backslashreplace", "\n", write_through=True)
    with redirect_stdout(stream):
        exit_code = run_command()
    data = buffer.getvalue()
    if data or exit_code is ExitCode.SUCCESS:
        write_output_file(path, data)
    return exit_code
