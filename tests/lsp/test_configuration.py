"""Initialization and settings."""

import pytest
from inline_snapshot import snapshot

from tests.lsp.editor import LspClient
from tests.lsp.inputs import configure_client

UNDEFINED_GRAMMAR = "S -> 'a' | Typo\n"


def request_codes(document):
    document.wait_until_idle()
    return [diagnostic["code"] for diagnostic in document.wait_for_diagnostics()]


def test_initialize_ignores_unknown_enum_values_and_invalid_settings():
    capabilities = {
        "textDocument": {
            "hover": {"contentFormat": ["asciidoc", "plaintext"]},
            "documentSymbol": {"symbolKind": {"valueSet": [1, 99]}},
            "completion": {"insertTextMode": 7},
            "publishDiagnostics": {"tagSupport": {"valueSet": [1, 2, 3]}},
            "semanticTokens": {
                "requests": {},
                "tokenTypes": [],
                "tokenModifiers": [],
                "formats": ["relative", "absolute"],
            },
        },
        "workspace": {"workspaceEdit": {"resourceOperations": ["copy"], "failureHandling": "ask"}},
    }
    settings = {"trees": 21, "ignore": ["undefined-symbol"]}
    with LspClient(capabilities, settings=settings) as client:
        document = client.open_document(UNDEFINED_GRAMMAR)
        assert document.request("hover")["contents"]["kind"] == "plaintext"
        assert document.wait_for_diagnostics() == []
        assert client.get_shown_messages() == snapshot(
            ["skeleta's editor settings: `trees` cannot be `21`. Expected `int` <= 20."]
        )


def test_requests_ignore_unknown_enum_values(client):
    document = client.open_document("S -> 'a' | $0Typo\n")
    assert document.request("completion", context={"triggerKind": 9})["items"][0]["label"] == "S"
    range_ = document.find_range("Typo")
    foreign_diagnostic = {"range": range_, "message": "spelling", "severity": 5, "tags": [3]}
    actions = document.request_code_actions(triggerKind=9, diagnostics=[foreign_diagnostic])
    assert actions[0]["kind"] == "quickfix"


@pytest.mark.parametrize(
    ("invalid_settings", "expected_message"),
    [
        (
            {"trees": 21},
            snapshot("skeleta's editor settings: `trees` cannot be `21`. Expected `int` <= 20."),
        ),
        (
            {"budget": "soon"},
            snapshot(
                "skeleta's editor settings: `budget` cannot be `'soon'`. Expected `float | null`, got `str`."
            ),
        ),
        (
            {"minimise": False},
            snapshot(
                "skeleta's editor settings: `minimise` is not a setting. The settings are `budget`, `ignore`, `minimize`, `ambiguity`, `trees` and `inlayHints`."
            ),
        ),
    ],
)
def test_invalid_setting_is_named_and_others_apply(client, invalid_settings, expected_message):
    document = client.open_document(UNDEFINED_GRAMMAR)
    document.wait_for_diagnostics("undefined-symbol")
    configure_client(client, **invalid_settings, ignore=["undefined-symbol"])
    assert client.get_shown_messages() == [expected_message]
    assert request_codes(document) == []


def test_unknown_ignored_code_is_named_and_others_apply(client):
    configure_client(client, ignore=["undefined-symbol", "unreachible"])
    [message] = client.get_shown_messages()
    assert message.partition(". ")[0] == snapshot(
        "skeleta's editor settings: in `ignore`, `unreachible` is not a diagnostic code"
    )
    assert request_codes(client.open_document(UNDEFINED_GRAMMAR)) == []


@pytest.mark.parametrize("other_settings", [{"python": {}}, None])
def test_settings_of_other_programs_are_ignored(client, other_settings):
    configure_client(client, ignore=["undefined-symbol"])
    client.notify("workspace/didChangeConfiguration", settings=other_settings)
    assert request_codes(client.open_document(UNDEFINED_GRAMMAR)) == []


def test_invalid_project_setting_is_named_once_and_others_apply(client, tmp_path):
    project_path = tmp_path / "pyproject.toml"
    project_path.write_text('[tool.skeleta]\ntrees = 0\nignore = ["undefined-symbol"]\n')
    document = client.open_document(UNDEFINED_GRAMMAR, (tmp_path / "owls.cfg").as_uri())
    document.save()
    assert request_codes(document) == []
    [message] = client.get_shown_messages()
    assert message.removeprefix(str(project_path)) == snapshot(
        ", [tool.skeleta]: `trees` cannot be `0`. Expected `int` >= 1."
    )
