"""Runs the named areas, or the default ones, and prints a Markdown table of results and targets."""

import os
import sys
from importlib import import_module

from benchmarks.harness import measure_reference_seconds

DEFAULT_AREAS = (
    "parsing",
    "sentences",
    "training",
    "spellings",
    "surprisal",
    "features",
    "editor",
    "large_files",
    "hosts",
    "lint",
    "minimization",
    "learning",
    "ambiguity",
    "conflicts",
    "budgets",
    "directory",
    "startup",
)
OPTIONAL_AREAS = ("limits", "endurance", "sweep")
_STATUS_LABELS = {True: "met", False: "**missed**", None: ""}


def run_areas(areas: list[str]) -> None:
    """Print one row for each measurement of `areas`, as soon as it is available."""
    if unknown_areas := set(areas) - {*DEFAULT_AREAS, *OPTIONAL_AREAS}:
        valid_areas = ", ".join([*DEFAULT_AREAS, *OPTIONAL_AREAS])
        sys.exit(f"Unknown area {', '.join(sorted(unknown_areas))}. The areas are {valid_areas}.")
    os.environ["SKELETA_NO_CACHE"] = "1"  # Only rows that say so use the result cache.
    print(f"L = {measure_reference_seconds():.2f} s\n")
    print("| Area | Task | Measured | Target | |\n|---|---|---|---|---|", flush=True)
    for area in areas:
        for row in import_module(f"benchmarks.{area}").iter_rows():
            cells = (area, row.task, row.measured, row.target, _STATUS_LABELS[row.is_met])
            print("|", " | ".join(cell.replace("|", r"\|") for cell in cells), "|", flush=True)


if __name__ == "__main__":
    run_areas(sys.argv[1:] or list(DEFAULT_AREAS))
