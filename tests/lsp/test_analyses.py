"""When analyses run, and how their results reach the client."""

import os

import pytest
from inline_snapshot import snapshot

from skeleta import lint
from skeleta.budget import Budget
from skeleta.syntax import SourceInfo, read, read_source_file
from skeleta.workspace.settings import Settings
from tests.lsp.editor import TIMEOUT_SECONDS, LspClient, ResponseError
from tests.lsp.inputs import INTRACTABLE_GRAMMAR, REDUCIBLE_GRAMMAR, configure_client
from tests.oracles import enumerate_skeletons


def request_lens_titles(document):
    return [lens["command"]["title"] for lens in document.request("codeLens")]


def test_suggestion_is_smaller_and_structurally_equivalent(open_sample):
    document = open_sample("orders.cfg")
    before = read(document.text)
    assert document.wait_until_idle()["state"] == "reducible"
    suggestion = document.request("skeleta/suggestion")
    assert suggestion["version"] == document.version
    document.apply_edits(suggestion["edits"])
    after = read(document.text)
    assert document.text == suggestion["text"]
    assert after.grammar.size._asdict() == suggestion["after"]
    assert after.grammar.size.is_smaller_than(before.grammar.size)
    assert enumerate_skeletons(after.grammar, 8) == enumerate_skeletons(before.grammar, 8) != {}
    assert len(after.find_comments()) == len(before.find_comments())
    assert all(step["reason"] for step in suggestion["steps"])
    document.save()
    assert document.wait_until_idle()["state"] == "minimal"
    assert "reducible" not in {diagnostic["code"] for diagnostic in document.wait_for_diagnostics()}


def test_review_and_fix_of_large_grammar_have_the_same_edits(client):
    rules = "".join(f"{name} -> 'w{number}'\n" for name in "AB" for number in range(1_001))
    document = client.open_document(f"$0S -> A 'x' | B 'y'\n{rules}")
    assert document.wait_until_idle()["state"] == "reducible"
    [action] = [item for item in document.request_code_actions() if "whole" in item["title"]]
    assert action["title"] == snapshot(
        "Minimize the whole grammar: 3 → 2 nonterminals, 2,004 → 1,003 rules"
    )
    suggestion = document.request("skeleta/suggestion")
    assert document.request("skeleta/suggestion", only=[1]) == suggestion
    document.apply_code_action(action)
    assert document.text == suggestion["text"]
    assert read(document.text).grammar.size == (2, 1_003)


def test_reopened_file_has_cached_results_in_its_first_status(tmp_path):
    rules = "".join(f"{name} -> 'w{number}'\n" for name in "AB" for number in range(4_000))
    env = {**os.environ, "SKELETA_NO_CACHE": "", "SKELETA_CACHE_DIR": str(tmp_path)}
    results, details = [], []
    for _ in range(2):
        with LspClient(env=env) as client:
            document = client.open_document(f"S -> A 'x' | B 'y'\n{rules}", "file:///large.cfg")
            details.append(document.wait_for_notification("skeleta/status")["detail"])
            document.wait_until_idle()
            results.append(
                (document.wait_for_diagnostics(), document.request("skeleta/suggestion"))
            )
    assert results[0] == results[1]
    assert ["can be reduced" in detail for detail in details] == [False, True]


@pytest.mark.slow
def test_suggestion_for_c_grammar_has_86_nonterminals(client, corpus):
    configure_client(client, ambiguity=False)
    document = client.open_document((corpus / "benchmark/real-c.cfg").read_text("utf-8"))
    document.apply_edits(document.request("skeleta/suggestion")["edits"])
    assert read(document.text).grammar.size.nonterminals == 86


@pytest.mark.parametrize("is_untitled", [True, False])
def test_quick_analyses_run_again_after_pause(client, tmp_path, is_untitled):
    uri = None if is_untitled else (tmp_path / "g.cfg").as_uri()
    document = client.open_document(REDUCIBLE_GRAMMAR, uri)
    document.wait_until_idle()
    hints = document.wait_for_diagnostics("reducible")
    document.replace_text("# comment", "# changed")
    assert document.wait_for_diagnostics() == []
    assert document.wait_for_diagnostics("reducible") == hints


def test_remaining_hints_return_after_one_merge(client):
    document = client.open_document(
        "S -> A B C D\nA -> 'a' | 'b'\nB -> 'a' | 'b'\nC -> 'c' | 'd'\nD -> 'c' | 'd'\n"
    )
    document.wait_until_idle()
    first_hint = document.wait_for_diagnostics("reducible")[0]
    document.apply_code_action(document.request_code_actions(first_hint["range"])[0])
    messages = {hint["message"] for hint in document.wait_for_diagnostics("reducible")}
    assert messages == {"`D` copies `C`"}


@pytest.mark.parametrize("initial_text", ["", "E -> 'unterminated\n"], ids=["empty", "invalid"])
def test_analyses_first_run_after_pause(client, tmp_path, initial_text):
    document = client.open_document(initial_text, (tmp_path / "g.gr").as_uri())
    document.wait_until_idle()
    document.replace_text(initial_text, "E -> E '+' E | 'n'\n")
    assert len(document.wait_for_diagnostics("ambiguous")) == 1


def test_budget_stops_learner(client):
    configure_client(client, budget=1, ambiguity=False)
    status = client.open_document(INTRACTABLE_GRAMMAR).wait_until_idle()
    # The first clause depends on how far the other stages got within the budget.
    assert status["detail"].rpartition("; ")[2] == "the learner did not finish"


def test_code_lenses_show_size_and_proofs(open_sample):
    document = open_sample("json.cfg")
    document.wait_until_idle()
    assert request_lens_titles(document) == snapshot(
        [
            "6 nonterminals, 16 rules, σ with ranks 1, 2, 3",
            "can be reduced to 5 nonterminals and 15 rules, which is minimal",
            "unambiguous: proved by an LALR(1) table with no conflict",
        ]
    )


def test_syntax_error_prevents_analyses(client):
    document = client.open_document(REDUCIBLE_GRAMMAR + "C -> 'unterminated\n")
    assert document.wait_until_idle()["state"] == "errors"
    assert {diagnostic["code"] for diagnostic in document.wait_for_diagnostics()} == {"syntax"}
    assert request_lens_titles(document)[1:] == ["not analyzed: 1 syntax error"]
    with pytest.raises(ResponseError, match=r"^line 5, column 6: "):
        document.request("skeleta/suggestion")


def test_failed_example_is_error_until_fixed(client):
    document = client.open_document("#> Owls hoot\nS -> 'owls' 'hoot'\n")
    [error] = document.wait_for_diagnostics("example-failed")
    assert error["severity"] == 1
    actions = {action["title"]: action for action in document.request_code_actions(error["range"])}
    document.apply_code_action(actions['Change "Owls" to "owls"'])
    assert document.text == "#> owls hoot\nS -> 'owls' 'hoot'\n"
    [example] = document.wait_for_notification("skeleta/examples")["examples"]
    assert (example["passed"], example["message"]) == (True, "1 tree")


def test_ambiguity_hover_shows_both_trees(client):
    document = client.open_document("S -> 'if' S | 'if' S 'else' S | 'go'\n")
    assert document.wait_until_idle()["state"] == "ambiguous"
    [diagnostic] = document.wait_for_diagnostics("ambiguous")
    assert diagnostic["relatedInformation"]
    hover = document.request_hover(position=diagnostic["range"]["start"])
    diagrams = [block.partition("\n```")[0] for block in hover.split("```text\n")[1:]]
    token_rows = [diagram.splitlines()[-1].split() for diagram in diagrams]
    assert token_rows == [["if", "if", "go", "else", "go"]] * 2


@pytest.mark.parametrize("name", ["orders.cfg", "english.cfg", "arithmetic.cfg", "astronomer.pcfg"])
def test_diagnostics_equal_batch_checks(client, samples, name):
    path = (samples / name).resolve()
    document = client.open_document(path.read_text("utf-8"), path.as_uri())
    document.wait_until_idle()
    published = [
        (diagnostic["range"]["start"]["line"], diagnostic["code"], diagnostic["message"])
        for diagnostic in document.wait_for_diagnostics()
    ]
    batch_document = read_source_file(document.text, SourceInfo(path)).get_document()
    result = lint.run_all_checks(batch_document, Settings(), Budget(TIMEOUT_SECONDS))
    expected = [(item.span.line, item.code, item.message) for item in result.diagnostics]
    assert sorted(published) == sorted(expected) != []


def test_suggestion_follows_selection_and_names(open_sample):
    document = open_sample("orders.cfg")
    selected = document.request(
        "skeleta/suggestion", only=[6], names=[{"id": 6, "names": ["Plural"]}]
    )
    assert [(step["id"], step["names"]) for step in selected["steps"]] == [
        (3, ["Size"]),
        (6, ["Plural"]),
    ]
    assert selected["after"] == {"nonterminals": 22, "rules": 42}
    assert "Thing -> One Dish | Several Plural\n" in selected["text"]
    with pytest.raises(ResponseError, match="`Item` is the name of a nonterminal with other"):
        document.request("skeleta/suggestion", names=[{"id": 6, "names": ["Item"]}])


def test_code_action_offers_minimization_without_hint(client):
    document = client.open_document("S -> A 'x' | B 'y'\nA -> 'a'\nB -> 'a'\n")
    document.wait_until_idle()
    position = {"line": 2, "character": 0}
    actions = document.request_code_actions({"start": position, "end": position})
    assert {action["title"]: action["kind"] for action in actions}[
        "Minimize the whole grammar: 3 → 2 nonterminals, 4 → 3 rules"
    ] == "refactor.rewrite"
