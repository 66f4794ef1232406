"""The capabilities of the client, and the settings of its user."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lsprotocol import types

from skeleta.errors import SkeletaError
from skeleta.ide.hover_rendering import HoverStyle
from skeleta.lint import validate_codes
from skeleta.workspace.settings import (
    Settings,
    SettingsResult,
    merge_settings,
    read_project_settings,
)

_CLIENT_ONLY_SETTINGS = ("path", "python", "trace")
_SETTINGS_ORIGIN = "skeleta's editor settings"


@dataclass
class ClientProfile:
    """The client's capabilities, initialization options and settings.

    Attributes:
        has_commands: Whether the client implements `skeleta.minimize` and `skeleta.preview`. Such
            a client also sends only grammars, where others send every `.cfg` file.
        setting_overrides: The `skeleta.*` settings that the user has set.
    """

    capabilities: types.ClientCapabilities = field(default_factory=types.ClientCapabilities)
    hover_style: HoverStyle = field(default_factory=HoverStyle)
    has_commands: bool = False
    setting_overrides: Mapping[str, object] = field(default_factory=dict)

    def get_capability(self, dotted_path: str) -> Any:
        """Return a capability such as `window.work_done_progress`, or None if it is absent."""
        value: Any = self.capabilities
        for name in dotted_path.split("."):
            value = getattr(value, name, None)
        return value

    @property
    def supports_versioned_edits(self) -> bool:
        return bool(self.get_capability("workspace.workspace_edit.document_changes"))

    def update_settings(self, values: object) -> list[str]:
        """Replace the user's settings by `values`, and return an error for each invalid one."""
        entries = values.items() if isinstance(values, dict) else ()
        self.setting_overrides = {
            key: value
            for key, value in entries
            if value is not None and key not in _CLIENT_ONLY_SETTINGS
        }
        settings, errors = merge_settings(Settings(), self.setting_overrides, _SETTINGS_ORIGIN)
        return [*errors, *_list_unknown_code_errors(settings, _SETTINGS_ORIGIN)]

    def resolve_settings(self, path: Path | None) -> SettingsResult:
        """Return the valid settings for the file at `path`, and the errors in its project's.

        The user's settings take precedence over those in `pyproject.toml`.
        """
        project_settings, errors = read_project_settings(path) if path else (Settings(), ())
        code_errors = _list_unknown_code_errors(project_settings, "[tool.skeleta]")
        merged = merge_settings(project_settings, self.setting_overrides, _SETTINGS_ORIGIN)
        return SettingsResult(merged.settings, (*errors, *code_errors))


def _list_unknown_code_errors(settings: Settings, origin: str) -> list[str]:
    try:
        validate_codes(settings.ignore)
    except SkeletaError as error:
        return [f"{origin}: in `ignore`, {error}"]
    return []
