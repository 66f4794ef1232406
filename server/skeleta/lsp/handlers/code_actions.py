"""Code actions."""

from lsprotocol import types

from skeleta.ide.code_actions import (
    CodeAction,
    CodeActionKind,
    compute_action_edits,
    compute_code_actions,
    compute_edits_of_actions,
)
from skeleta.lint import MINIMIZATION_ANALYSIS
from skeleta.lsp import from_proto, to_proto
from skeleta.lsp.errors import convert_user_errors, make_content_modified_error
from skeleta.lsp.open_file import FileVersion
from skeleta.lsp.server import server
from skeleta.lsp.workers.dispatch import run_on_file
from skeleta.lsp.workers.scheduler import wait_for_fast_checks
from skeleta.text.edit import Edit

_APPLY_COMMAND = "skeleta.applyCodeAction"
_OPTIONS = types.CodeActionOptions([kind.value for kind in CodeActionKind], resolve_provider=True)


@server.register_handler(types.TEXT_DOCUMENT_CODE_ACTION, _OPTIONS)
async def handle_code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
    version = server.get_file_version(params.text_document.uri)
    await wait_for_fast_checks(version)
    actions = compute_code_actions(
        version.snapshot.source_file,
        from_proto.convert_range(version.snapshot, params.range),
        {key: state.collect_diagnostics(version.settings) for key, state in version.states.items()},
        version.settings.ignore,
        params.context.only or (),
        {key: state.get_result(MINIMIZATION_ANALYSIS) for key, state in version.states.items()},
    )
    if _can_resolve_edits():
        return [_convert_unresolved_action(version, action) for action in actions]
    if not actions:
        return []
    # The edits of one action in a large file can take seconds, and most are never applied.
    if not version.is_small and _uses_commands():
        return [_convert_command_action(version, action) for action in actions]
    fixes = [action.fixes for action in actions]
    edit_lists = await run_on_file(version, compute_edits_of_actions, fixes)
    return [
        _convert_action(version, action, edit=_convert_edits(version, edits))
        for action, edits in zip(actions, edit_lists, strict=True)
        if edits
    ]


@server.register_handler(types.CODE_ACTION_RESOLVE)
async def handle_code_action_resolve(action: types.CodeAction) -> types.CodeAction:
    match action.data:
        case {"uri": str(uri), "id": int(action_id)}:
            action.edit = await _resolve_edit(uri, action_id)
    return action


def register_apply_command() -> None:
    """Register the command if the client needs it. VS Code allows only one owner of its name."""
    if _uses_commands():
        server.command(_APPLY_COMMAND)(_handle_apply_command)


def _can_resolve_edits() -> bool:
    capability = "text_document.code_action.resolve_support.properties"
    return "edit" in (server.client.get_capability(capability) or ())


def _uses_commands() -> bool:
    return not _can_resolve_edits() and bool(server.client.get_capability("workspace.apply_edit"))


async def _handle_apply_command(uri: str, action_id: int) -> None:
    with convert_user_errors():
        edit = await _resolve_edit(uri, action_id)
    await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))


async def _resolve_edit(uri: str, action_id: int) -> types.WorkspaceEdit:
    version = server.get_file_version(uri)
    fixes = version.unresolved_actions.find_action(action_id)
    if fixes is None:
        raise make_content_modified_error()
    return _convert_edits(version, await run_on_file(version, compute_action_edits, fixes))


def _convert_command_action(version: FileVersion, action: CodeAction) -> types.CodeAction:
    arguments = [version.snapshot.uri, version.unresolved_actions.add_action(action.fixes)]
    code_action = _convert_action(version, action)
    code_action.command = types.Command(action.title, _APPLY_COMMAND, arguments=arguments)
    return code_action


def _convert_unresolved_action(version: FileVersion, action: CodeAction) -> types.CodeAction:
    action_id = version.unresolved_actions.add_action(action.fixes)
    return _convert_action(version, action, data={"uri": version.snapshot.uri, "id": action_id})


def _convert_action(
    version: FileVersion,
    action: CodeAction,
    *,
    edit: types.WorkspaceEdit | None = None,
    data: object = None,
) -> types.CodeAction:
    diagnostics = None
    if action.diagnostic:
        diagnostics = [to_proto.convert_diagnostic(version.snapshot, action.diagnostic)]
    return types.CodeAction(
        title=action.title,
        kind=action.kind.value,
        diagnostics=diagnostics,
        is_preferred=action.is_preferred or None,
        edit=edit,
        data=data,
    )


def _convert_edits(version: FileVersion, edits: list[Edit]) -> types.WorkspaceEdit:
    is_versioned = server.client.supports_versioned_edits
    return to_proto.convert_workspace_edit(version.snapshot, edits, is_versioned=is_versioned)
