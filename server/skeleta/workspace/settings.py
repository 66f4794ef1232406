"""The settings of `[tool.skeleta]` in `pyproject.toml` and of `skeleta.*` in an editor."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, NamedTuple
lazy import tomllib

import msgspec

from skeleta.text.messages import format_symbol_list


class Settings(msgspec.Struct, frozen=True, rename="camel"):
    """Validated settings. The settings reference is generated from these annotations."""

    budget: Annotated[
        Annotated[float, msgspec.Meta(gt=0)] | None,
        msgspec.Meta(
            description="Seconds for each background analysis in the editor (30 if not set), and "
            "for all analyses of one file in `skeleta check` (5 if not set)."
        ),
    ] = None
    ignore: Annotated[frozenset[str], msgspec.Meta(description="Diagnostic codes to hide.")] = (
        frozenset()
    )
    minimize: Annotated[
        bool, msgspec.Meta(description="Search for a smaller, structurally equivalent grammar.")
    ] = True
    ambiguity: Annotated[
        bool, msgspec.Meta(description="Search for a sentence with two parse trees.")
    ] = True
    trees: Annotated[
        int, msgspec.Meta(ge=1, le=20, description="The maximum number of trees in a hover.")
    ] = 3
    inlay_hints: Annotated[
        bool, msgspec.Meta(description="Show the tree count and probability after each example.")
    ] = True

    def __post_init__(self) -> None:
        if self.budget == math.inf:
            raise ValueError("Expected a finite number")


class SettingsResult(NamedTuple):
    """The settings that are valid, and one message for each that is not."""

    settings: Settings
    errors: tuple[str, ...] = ()


def merge_settings(base: Settings, values: Mapping[str, object], origin: str) -> SettingsResult:
    """Return `base` with each valid entry of `values` applied.

    Args:
        base: The settings that apply where `values` has no valid entry.
        values: Entries by their user-facing key, such as `inlayHints`.
        origin: Where `values` come from, for error messages.
    """
    field_names = {field.encode_name: field.name for field in msgspec.structs.fields(Settings)}
    changes = {}
    errors = []
    for key, value in values.items():
        if key not in field_names:
            valid_keys = format_symbol_list(field_names, max_count=len(field_names))
            errors.append(f"{origin}: `{key}` is not a setting. The settings are {valid_keys}.")
            continue
        try:
            validated = msgspec.convert({key: value}, Settings)
        except msgspec.ValidationError as error:
            reason = str(error).partition(" - at ")[0]
            errors.append(f"{origin}: `{key}` cannot be `{value!r}`. {reason}.")
        else:
            changes[field_names[key]] = getattr(validated, field_names[key])
    return SettingsResult(msgspec.structs.replace(base, **changes), tuple(errors))


def read_project_settings(path: Path | None) -> SettingsResult:
    """Return the nearest `[tool.skeleta]` above `path`, or above the working directory for None.

    A `pyproject.toml` that cannot be read is reported and skipped, since it may hold the table.
    """
    errors = []
    for directory in Path(os.path.normpath((path or Path("-")).absolute())).parents:
        project_path = directory / "pyproject.toml"
        try:
            project = tomllib.loads(project_path.read_text("utf-8-sig", errors="replace"))
        except FileNotFoundError, NotADirectoryError:
            continue
        except OSError as error:
            errors.append(f"cannot read {project_path}: {error.strerror}")
            continue
        except tomllib.TOMLDecodeError as error:
            errors.append(f"{project_path} is not valid TOML, so it is ignored: {error}")
            continue
        match project:
            case {"tool": {"skeleta": dict(table)}}:
                result = merge_settings(Settings(), table, f"{project_path}, [tool.skeleta]")
                return SettingsResult(result.settings, (*errors, *result.errors))
    return SettingsResult(Settings(), tuple(errors))
