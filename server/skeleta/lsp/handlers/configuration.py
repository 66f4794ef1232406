"""Settings and the color theme."""

from lsprotocol import types

from skeleta.lsp import from_proto
from skeleta.lsp.messages import ThemeParams
from skeleta.lsp.open_file import OpenFile
from skeleta.lsp.publish import refresh_inlay_hints
from skeleta.lsp.server import server
from skeleta.lsp.workers.scheduler import start_all_checks


@server.register_handler("skeleta/theme", params_type=ThemeParams)
def handle_theme(params: ThemeParams) -> None:
    style = server.client.hover_style
    theme = from_proto.convert_theme(params.theme, style.theme)
    server.client.hover_style = style._replace(theme=theme)


@server.register_handler(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def handle_did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and "skeleta" in params.settings:
        update_user_settings(params.settings["skeleta"])
    for file in server.open_files.values():
        if reload_file_settings(file):
            start_all_checks(file)
    refresh_inlay_hints()


def update_user_settings(values: object) -> None:
    """Apply the valid entries of `values`, and show a warning for each invalid one."""
    for error in server.client.update_settings(values):
        server.show_warning(error)


def reload_file_settings(file: OpenFile) -> bool:
    """Resolve the settings of `file`. If they changed, discard its results and return True."""
    settings, errors = server.client.resolve_settings(file.settings_path)
    for error in errors:
        if error not in file.settings_errors:  # Do not repeat a warning at every save.
            server.show_warning(error)
    file.settings_errors = errors
    if settings == file.settings:
        return False
    file.settings = settings
    file.invalidate_version()
    return True
