"""The `skeleta` command."""

import gc
import io
import os
import sys

from skeleta.lazy_imports import enable_lazy_imports
lazy from skeleta.cli.dispatch import run_command_line as run_command_line
lazy from skeleta.gc_tuning import set_process_gc_threshold


def main() -> None:
    """Configure the process, run `sys.argv` and exit."""
    enable_lazy_imports()
    set_process_gc_threshold()
    sys.set_int_max_str_digits(0)  # Tree counts are printed exactly.
    _replace_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    exit_code = run_command_line(sys.argv[1:])
    gc.freeze()  # Skips the full collection at interpreter shutdown.
    sys.exit(exit_code)


def _replace_closed_streams() -> None:
    """Open the null device for each standard stream whose descriptor was closed at start-up."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, closefd=False))
