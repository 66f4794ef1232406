"""Each standard LSP feature, once through real messages. `tests/ide` tests their content."""

from pathlib import Path

import pytest
from inline_snapshot import snapshot

from skeleta.lsp.open_file import MAX_INLINE_CHARACTERS
from tests.lsp.editor import LspClient, ResponseError, poll_until
from tests.lsp.inputs import (
    ENTIRE_FILE,
    FORMATTING_OPTIONS,
    NO_ANALYSES,
    REDUCIBLE_GRAMMAR,
    configure_client,
)

GRAMMAR = """\
#> the owls hoot
#NP> owls
S -> N$0P V
NP -> Det N | N
Det -> 'the' |
N -> 'owls' | 'mice'
V -> 'hoot'
NP -> NP 'and' N
"""


def get_lines(locations):
    return [location["range"]["start"]["line"] for location in locations]


def test_navigation_returns_locations(client):
    document = client.open_document(GRAMMAR)
    assert get_lines(document.request("definition")) == [3, 7]
    references = document.request("references", context={"includeDeclaration": False})
    assert get_lines(references) == [1, 2, 7]
    highlights = document.request("documentHighlight")
    assert {document.get_text(highlight["range"]) for highlight in highlights} == {"NP"}
    assert [highlight["kind"] for highlight in highlights] == [2, 2, 3, 3, 2]


def test_call_hierarchy_round_trips_items(client):
    [item] = client.open_document(GRAMMAR).request("prepareCallHierarchy")
    incoming = client.request("callHierarchy/incomingCalls", item=item)
    outgoing = client.request("callHierarchy/outgoingCalls", item=item)
    assert [call["from"]["name"] for call in incoming] == ["S", "NP"]
    use_counts = {call["to"]["name"]: len(call["fromRanges"]) for call in outgoing}
    assert use_counts == {"Det": 1, "N": 3, "NP": 1}


def test_rename_returns_workspace_edit(each_client):
    document = each_client.open_document(GRAMMAR)
    expected = document.text.replace("NP", "Subject")
    assert document.request("prepareRename")["placeholder"] == "NP"
    document.apply_edits(document.request("rename", newName="Subject"))
    assert document.text == expected


def test_rename_conflict_fails_request(client):
    with pytest.raises(ResponseError, match="`Det`") as error:
        client.open_document(GRAMMAR).request("rename", newName="Det")
    assert error.value.code == -32803


def test_outline_and_folding_ranges(client):
    document = client.open_document("# one\n# two\nS -> A\nS -> A A\n\nA -> 'a' | 'b'\n")
    outline = [(item["name"], item["detail"]) for item in document.request("documentSymbol")]
    assert outline == [("S", "2 rules"), ("A", "2 terminals")]
    assert document.request("foldingRange") == [
        {"startLine": 2, "endLine": 3},
        {"startLine": 0, "endLine": 1, "kind": "comment"},
    ]


def test_outline_is_flat_for_minimal_client(minimal_client):
    document = minimal_client.open_document("S -> A\nA -> 'a'\n")
    _, symbol = document.request("documentSymbol")
    assert (symbol["name"], symbol["location"]["uri"]) == ("A", document.uri)
    assert document.get_text(symbol["location"]["range"]) == "A -> 'a'"


def test_large_file_is_served_by_worker(client):
    configure_client(client, **NO_ANALYSES)
    rules = (f"Name{index} -> 'word' Name{index + 1} | 'end'\n" for index in range(1500))
    document = client.open_document("".join(rules))
    outline = document.request("documentSymbol")
    assert len(outline) == 1500
    assert document.get_text(outline[-1]["selectionRange"]) == "Name1499"
    assert len(document.request("semanticTokens/full")["data"]) == 5 * 4 * 1500


def test_semantic_tokens_use_relative_encoding(client):
    document = client.open_document("S -> 😀 N [1.0]\nN -> owls [1.0] # note\n")
    data = document.request("semanticTokens/full")["data"]
    token_types = client.server_capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
    assert [token_types[index] for index in data[3::5]] == [
        *("function", "string", "type", "number"),
        *("type", "string", "number", "comment"),
    ]
    assert data[5:8] == [0, 5, 2]
    range_data = document.request("semanticTokens/range", range=document.find_range("owls"))["data"]
    assert range_data[:3] == [1, 0, 1]


def test_workspace_symbols_cover_open_and_saved_grammars(minimal_client, workspace_directory):
    (workspace_directory / "saved.cfg").write_text("NounPhrase -> 'owls'\n")
    (workspace_directory / "setup.cfg").write_text("[metadata]\nname = NounPhrase\n")
    minimal_client.open_document("NameOfPlace -> 'barn'\nS -> 'x'\n")
    symbols = minimal_client.request("workspace/symbol", query="np")
    assert [symbol["name"] for symbol in symbols] == ["NameOfPlace", "NounPhrase"]


def test_hover_adds_similar_nonterminal_when_ready(client):
    document = client.open_document("S -> $0A 'x' | B 'y'\nA -> 'a' | 'b'\nB -> 'a' | 'c'\n")
    document.wait_until_idle()

    def request_second_section():
        return document.request_hover().partition("\n\n---\n\n")[2]

    assert poll_until(request_second_section) == snapshot("""\
`B` is the nonterminal most similar to `A`. Merging them would add this parse tree

```text
 S
┌┴─┐
B  │
│  │
c  x
```\
""")


def test_concurrent_hovers_are_all_answered(client):
    document = client.open_document(GRAMMAR)
    names = ["Det", "V", "S"] * 3
    request_ids = [
        client.send_request(
            "textDocument/hover",
            textDocument={"uri": document.uri},
            position=document.find_range(name)["start"],
        )
        for name in names
    ]
    hovers = map(client.wait_for_response, request_ids)
    assert [document.get_text(hover["range"]) for hover in hovers] == names


def test_hover_is_plain_text_for_minimal_client(minimal_client):
    document = minimal_client.open_document("# the *verb* (v1.2) & co\n$0V_1 -> 'a_b' | '*'\n")
    assert document.request("hover")["contents"] == snapshot(
        {
            "kind": "plaintext",
            "value": """\
V_1 -> 'a_b'
V_1 -> '*'

the *verb* (v1.2) & co

- Start symbol of 1 nonterminal, 2 rules. Skeletal alphabet: σ with rank 1.
- Used by no rule
- Derives: `a_b`, `*`
- Not nullable
- FIRST: `*` and `a_b`
- FOLLOW: the end of the sentence\
""",
        }
    )


def test_hover_has_themed_images_and_links_on_request():
    with LspClient(pictures=True, commands=True, theme="dark") as client:
        document = client.open_document("#> $0a\nS -> 'a'\n", "untitled:1")
        dark_image, _, link = document.request_hover().split("\n\n")[:3]
        client.notify("skeleta/theme", theme="light")
        light_image = document.request_hover().split("\n\n")[0]
    prefix = "| Tree 1 |\n| :-- |\n| ![tree](data:image/svg+xml;base64"
    assert dark_image.partition(",")[0] == light_image.partition(",")[0] == prefix
    assert dark_image != light_image
    assert link == snapshot(
        "[Open in the parse preview](command:skeleta.preview?%5B%22untitled%3A1%22%2C%20%22a%22%2C%20null%5D)"
    )


def test_completion_inserts_symbols_and_next_words(client):
    document = client.open_document("#> the $0\nS -> 'the' N\nN -> 'owls' | 'ow'\n")
    assert [item["label"] for item in document.request("completion")["items"]] == ["ow", "owls"]
    cursor = document.find_range("| 'ow")["end"]
    [item] = document.request("completion", position=cursor)["items"]
    document.apply_edits([item["textEdit"]])
    assert document.text == "#> the \nS -> 'the' N\nN -> 'owls' | 'owls'\n"


def test_completion_sends_snippets_only_to_supporting_client(client, minimal_client):
    text = "S -> 'a'\nrej$0\n"
    assert client.open_document(text).request("completion")["items"] == snapshot(
        [
            {
                "label": "reject",
                "kind": 15,
                "detail": "A sentence that must not parse",
                "sortText": "000",
                "insertTextFormat": 2,
                "textEdit": {
                    "range": {
                        "start": {"line": 1, "character": 0},
                        "end": {"line": 1, "character": 3},
                    },
                    "newText": "#> 0 : $0",
                },
            }
        ]
    )
    assert minimal_client.open_document(text).request("completion")["items"] == []


def test_formatting_preserves_line_ends(client):
    document = client.open_document("S  ->  A|'b'\r\nA -> 'a'\r\n")
    document.apply_edits(document.request("formatting", options=FORMATTING_OPTIONS))
    assert document.text == "S -> A | 'b'\r\nA -> 'a'\r\n"
    assert document.request("formatting", options=FORMATTING_OPTIONS) == []


def test_formatting_with_syntax_error_shows_cause(client):
    document = client.open_document("S  ->  A\nA -> 'a\n")
    assert document.request("formatting", options=FORMATTING_OPTIONS) == []
    assert client.get_shown_messages() == snapshot(
        [
            "Cannot format the grammar: syntax error in line 2: the quote of `'a` is never closed: write `'a'`."
        ]
    )


def test_quick_fix_is_applied_with_or_without_resolve(each_client):
    document = each_client.open_document(REDUCIBLE_GRAMMAR)
    document.wait_until_idle()
    diagnostic = document.wait_for_diagnostics("reducible")[0]
    assert diagnostic["severity"] == 3
    action = document.request_code_actions(diagnostic["range"], only=["quickfix"])[0]
    assert action["diagnostics"] == [diagnostic]
    document.apply_code_action(action)
    assert document.text == "S -> A 'x' | A 'y'\n# comment\nA -> 'a' | 'b'\n"


def test_action_in_large_file_is_a_command_for_client_without_resolve():
    padding = "#" * MAX_INLINE_CHARACTERS
    with LspClient({"workspace": {"applyEdit": True}}) as client:
        document = client.open_document(f"S -> 'a' | 'b' | $0'a'\n{padding}")
        action = document.request_code_actions(only=["quickfix"])[0]
        assert "edit" not in action
        commands = client.server_capabilities["executeCommandProvider"]["commands"]
        assert commands == [action["command"]["command"]]
        params = {key: action["command"][key] for key in ("command", "arguments")}
        client.request("workspace/executeCommand", **params)
        [edit] = client.requested_edits
        document.apply_edits(edit)
        assert document.text == f"S -> 'a' | 'b'\n{padding}"
        with pytest.raises(ResponseError, match="the grammar changed"):
            client.request("workspace/executeCommand", **params)


def test_action_of_earlier_version_is_rejected(client):
    document = client.open_document("S -> 'a' | $0Typo\n")
    action = document.request_code_actions()[0]
    document.replace_text("'a'", "'b'")
    document.request_code_actions()
    with pytest.raises(ResponseError, match="the grammar changed") as error:
        document.apply_code_action(action)
    assert error.value.code == -32801


def test_fix_all_uses_project_settings(client, tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.skeleta]\nignore = ["nltk-syntax"]\n')
    document = client.open_document("S ::= 'a' | 'a'\n", (tmp_path / "owls.cfg").as_uri())
    [action] = document.request_code_actions(only=["source.fixAll"])
    document.apply_code_action(action)
    assert document.text == "S ::= 'a'\n"


def test_inlay_hints_show_example_results(open_sample):
    hints = open_sample("astronomer.pcfg").request("inlayHint", range=ENTIRE_FILE)
    assert [hint["label"] for hint in hints] == snapshot(
        [
            "2 trees, total probability 0.000558140625: 0.000334884375 (60%), 0.00022325625 (40%)",
            "1 tree, probability 0.0099225",
            "no parse",
            "1 tree, probability 0.00118125",
        ]
    )


def test_diagnostic_links_to_documentation(client):
    [diagnostic] = client.open_document("S -> 'a' | X\n").wait_for_diagnostics("undefined-symbol")
    path = Path.from_uri(diagnostic["codeDescription"]["href"])
    assert path.name == "undefined-symbol.md"
    assert path.is_file()


def test_configuration_file_is_ignored(client, tmp_path):
    document = client.open_document("[metadata]\nname = owls\n", (tmp_path / "setup.cfg").as_uri())
    document.wait_until_idle()
    assert document.wait_for_diagnostics() == []
    assert document.request("formatting", options=FORMATTING_OPTIONS) == []
    assert client.get_shown_messages() == []


@pytest.mark.parametrize("uri", ["file:///grammars/g.gbnf", "git:/grammars/g.gbnf?ref=HEAD"])
def test_uri_extension_selects_notation(client, uri):
    document = client.open_document("root -> 'a'\n", uri)
    assert document.wait_until_idle()["state"] == "errors"
    assert [diagnostic["code"] for diagnostic in document.wait_for_diagnostics()] == ["syntax"]
    assert document.request_code_actions(only=["source.fixAll"]) == []
