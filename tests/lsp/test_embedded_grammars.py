"""Python files and notebook cells in the server."""

import pytest

from tests.lsp.editor import ResponseError

PROGRAM = '''\
import nltk  # 😀
NOUNS = "Noun -> '😀' | 'owls'"
grammar = nltk.CFG.fromstring("""
    #> owls
    S -> Noun | Nuon Noun
""" + NOUNS)
'''


def get_findings(document):
    diagnostics = document.wait_for_diagnostics("undefined-symbol")
    return [document.get_text(item["range"]) for item in diagnostics]


def test_python_file_has_fixes_and_rename(client):
    document = client.open_document(PROGRAM, language_id="python")
    assert get_findings(document) == ["Nuon"]
    document.apply_code_action(document.request_code_actions(document.find_range("Nuon"))[0])
    assert document.text == PROGRAM.replace("Nuon", "Noun")
    position = document.find_range("Noun ->")["start"]
    edit = document.request("rename", position=position, newName="N")
    document.apply_edits(edit["documentChanges"][0]["edits"])
    assert document.text == PROGRAM.replace("Nuon", "N").replace("Noun", "N")
    assert document.request("skeleta/regions", position=position) == {
        "version": document.version,
        "regions": ["grammar"],
        "atCursor": "grammar",
    }
    assert document.request_hover(position=document.find_range("import")["start"]) is None
    document.close()


class Notebook:
    """A notebook that is open in `client`. A cell's URI has the notebook's path, as in VS Code."""

    uri = "file:///notebooks/owls.ipynb"

    def __init__(self, client, *texts):
        self.client = client
        self.cell_uris = [f"vscode-notebook-cell:/owls.ipynb#{n}" for n in range(len(texts))]
        cells = [{"kind": 2, "document": uri} for uri in self.cell_uris]
        client.notify(
            "notebookDocument/didOpen",
            notebookDocument={"uri": self.uri, "notebookType": "j", "version": 1, "cells": cells},
            cellTextDocuments=[
                {"uri": uri, "languageId": "python", "version": 1, "text": text}
                for uri, text in zip(self.cell_uris, texts, strict=True)
            ],
        )

    def change_cells(self, **cells):
        identifier = {"uri": self.uri, "version": 2}
        self.client.notify(
            "notebookDocument/didChange", notebookDocument=identifier, change={"cells": cells}
        )

    def wait_for_codes(self, *expected_codes):
        """Wait until the errors and host diagnostics of the cells are `expected_codes`."""

        def get_codes(uri):
            params = self.client.latest_notifications.get(("textDocument/publishDiagnostics", uri))
            return params and " ".join(
                item["code"]
                for item in params["diagnostics"]
                if item["severity"] == 1 or item["code"] == "unreadable-grammar"
            )

        self.client.wait_until(lambda: tuple(map(get_codes, self.cell_uris)) == expected_codes)


def test_notebook_resolves_variables_across_cells(client):
    notebook = Notebook(
        client, "a = 'S -> N | \"s\"\\n'", "b = 'N -> Typo'", "CFG.fromstring(a + b)"
    )
    first, second, _ = notebook.cell_uris
    notebook.wait_for_codes("", "undefined-symbol", "")
    with pytest.raises(ResponseError, match="would also change another cell"):
        client.request(
            "textDocument/rename",
            textDocument={"uri": first},
            position={"line": 0, "character": 10},
            newName="M",
        )
    content = {"document": {"uri": second, "version": 2}, "changes": [{"text": "b = 'M -> \"m\"'"}]}
    notebook.change_cells(textContent=[content])
    notebook.wait_for_codes("undefined-symbol", "", "")
    deletion = {"array": {"start": 0, "deleteCount": 1}, "didClose": [{"uri": first}]}
    notebook.change_cells(structure=deletion)
    notebook.wait_for_codes("", "", "unreadable-grammar")
    client.notify(
        "notebookDocument/didClose", notebookDocument={"uri": notebook.uri}, cellTextDocuments=[]
    )
    notebook.wait_for_codes("", "", "")
