"""Argument dispatch, and the mapping from errors to exit codes."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial

from skeleta.cli.commands import COMMAND_SUMMARIES, build_command_parser, build_main_parser
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.output.output_file import check_output_is_not_input, run_with_output_file
from skeleta.cli.output.progress import install_jit_listeners
from skeleta.cli.output.streams import print_error
from skeleta.errors import OutOfBudgetError, SkeletaError, UnboundedStructureError


def run_command_line(argv: Sequence[str]) -> int:
    """Run the command line `argv`, which excludes the program name, and return its exit code."""
    try:
        try:
            return _dispatch_command(argv)
        finally:
            sys.stdout.flush()
    except SystemExit as exit_request:  # argparse exits after help and after usage errors.
        return int(exit_request.code or 0)
    except KeyboardInterrupt:
        return ExitCode.INTERRUPTED
    except UnboundedStructureError as error:
        print_error(f"undecided: {error}")
        return ExitCode.UNDECIDED
    except OutOfBudgetError as error:
        print_error(f"{error}: raise `--budget`")
        return ExitCode.UNDECIDED
    except SkeletaError as error:
        print_error(str(error))
        return ExitCode.USAGE_ERROR
    except MemoryError:
        print_error("out of memory")
        return ExitCode.USAGE_ERROR
    except OSError as error:
        # Python flushes standard output again at shutdown, which would raise a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            return ExitCode.PIPE_CLOSED
        print_error(f"{error.filename or 'cannot write the output'}: {error.strerror}")
        return ExitCode.USAGE_ERROR


def _dispatch_command(argv: Sequence[str]) -> ExitCode:
    if not argv or argv[0] not in COMMAND_SUMMARIES:
        main_parser = build_main_parser()
        main_parser.parse_args(argv)  # Exits on `--help`, `--version` and unknown arguments.
        main_parser.print_help()
        return ExitCode.USAGE_ERROR
    arguments = build_command_parser(argv[0]).parse_intermixed_args(argv[1:])
    install_jit_listeners()
    run_command: Callable[[], ExitCode] = partial(arguments.run_command, arguments)
    output_name = getattr(arguments, "output", None)
    if output_name is None or output_name == "-":
        return run_command()
    if getattr(arguments, "write", False):
        raise SkeletaError("`--write` changes the input file: omit either it or `--output`")
    check_output_is_not_input(argv[0], arguments)
    return run_with_output_file(run_command, output_name)
