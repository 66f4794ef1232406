"""A file with several grammars, through a server that has the test host and notation."""

import os
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.lsp.editor import LspClient, ResponseError
from tests.syntax.support import embed_grammars

TEXT = embed_grammars(
    birds=("nltk", "#> owls\nS -> 'owls' | Typo"),
    sums=("toy", ';> 1 : n x\nE <- A "x" / B "y" .  A <- "n" .  B <- "n" .'),
)


@pytest.fixture(scope="module")
def host_client(tmp_path_factory):
    directory = tmp_path_factory.mktemp("site")
    (directory / "sitecustomize.py").write_text(
        "from tests.syntax.support import register_test_syntax\n"
        "registration = register_test_syntax()\n"
        "registration.__enter__()\n"
    )
    python_path = os.pathsep.join([str(directory), str(Path(__file__).parents[2])])
    with LspClient(env=os.environ | {"PYTHONPATH": python_path}, commands=True) as client:
        yield client
        assert client.get_notifications("window/logMessage") == []


@pytest.fixture
def document(host_client):
    document = host_client.open_document(TEXT, language_id="blocks")
    yield document
    document.close()


def test_diagnostics_and_status_cover_all_regions(document):
    status = document.wait_until_idle()
    diagnostics = document.wait_for_diagnostics()
    assert [(item["code"], document.get_text(item["range"])) for item in diagnostics] == snapshot(
        [("undefined-symbol", "Typo")]
    )
    assert (status["state"], status["detail"]) == snapshot(
        (
            "reducible",
            "birds: minimal while `Typo` is undefined; birds: ambiguity undecided: the nonterminal `Typo` is undefined; sums: can be reduced to 2 nonterminals and 3 rules, which is minimal; sums: unambiguous: proved by listing every sentence",
        )
    )


def test_examples_name_their_region(document):
    def request_examples(**params):
        examples = document.request("skeleta/runExamples", **params)["examples"]
        return [
            (item["region"], document.get_text(item["range"]), item["passed"]) for item in examples
        ]

    assert request_examples() == [("birds", "#> owls", True), ("sums", ";> 1 : n x", True)]
    assert request_examples(region="birds") == [("birds", "#> owls", True)]
    position = document.find_range("n x")["start"]
    assert document.request("skeleta/sentenceAt", position=position)["region"] == "sums"


def test_requests_select_region(document):
    assert document.request("skeleta/preview", sentence="n y", region="sums")["count"] == "1"
    with pytest.raises(ResponseError, match=r"^the file contains 2 grammars: select `birds` or"):
        document.request("skeleta/preview", sentence="n y")
    with pytest.raises(ResponseError, match=r"^the file has no grammar `fish`: select `birds` or"):
        document.request("skeleta/generate", region="fish")


def test_lens_opens_suggestion_for_its_region(document):
    document.wait_until_idle()
    [command] = [
        lens["command"] for lens in document.request("codeLens") if lens["command"]["command"]
    ]
    assert command["arguments"] == [document.uri, "sums"]
    document.apply_edits(document.request("skeleta/suggestion", region="sums")["edits"])
    assert document.text == snapshot("""\
Text outside of a block -> is not a grammar.
begin birds nltk
  | #> owls
  | S -> 'owls' | Typo
end
begin sums toy
  | ;> 1 : n x
  | E <- A "x" / A "y" .  A <- "n" .  \n\
end
""")


def test_requests_outside_regions_are_empty(document):
    assert document.request("hover") is None
    assert document.request("completion") is None
    assert document.request("definition") == []
    assert document.request("skeleta/sentenceAt", position=document.cursor) is None


def test_file_without_regions_has_no_diagnostics(host_client):
    document = host_client.open_document("No grammar here.\n", language_id="blocks")
    assert document.wait_for_diagnostics() == []
    with pytest.raises(ResponseError, match=r"^the file contains no grammar$"):
        document.request("skeleta/suggestion")
