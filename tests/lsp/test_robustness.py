"""After any failure the server answers the next request, and on exit it leaves no process."""

import os
import time

import psutil
import pytest
from inline_snapshot import snapshot

from tests.lsp.editor import TIMEOUT_SECONDS, LspClient, ResponseError, poll_until
from tests.lsp.inputs import (
    INTRACTABLE_GRAMMAR,
    NO_ANALYSES,
    REDUCIBLE_GRAMMAR,
    configure_client,
)

WORKER_DIED = "the worker process died, perhaps for lack of memory"


@pytest.fixture
def dedicated_client():
    with LspClient() as client:
        yield client


def list_workers(client):
    return psutil.Process(client.process.pid).children(recursive=True)


def start_endless_analysis(client, uri=None):
    """Open a grammar whose minimization outlasts the test, and wait until it shows progress."""
    other_analysis_codes = ["redundant-rule", "near-duplicate", "unenforced-distinction"]
    configure_client(client, budget=600, ambiguity=False, ignore=other_analysis_codes)
    document = client.open_document(INTRACTABLE_GRAMMAR, uri)
    client.wait_until(lambda: client.get_notifications("$/progress"))
    return document


def assert_server_works(client):
    document = client.open_document(f"#> $0a x\n{REDUCIBLE_GRAMMAR}")
    assert document.request("skeleta/preview", sentence="a x")["count"] == "1"
    assert document.wait_for_diagnostics("reducible")


def test_empty_capability_of_wrong_container_type_is_absent():
    """Lua has one type for both, so its clients encode an empty table as either."""
    capabilities = {
        "textDocument": {
            "codeAction": {"resolveSupport": {"properties": {}}},
            "hover": {"contentFormat": {}},
        },
        "window": [],
    }
    with LspClient(capabilities) as client:
        document = client.open_document("S -> 'a' | $0'a'\n")
        document.apply_edits(document.request_code_actions(only=["quickfix"])[0]["edit"])
        assert document.text == "S -> 'a'\n"


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def is_idle(client):
    """Return whether the server and its workers use no CPU time for a while."""
    processes = [psutil.Process(client.process.pid), *list_workers(client)]

    def sum_cpu_seconds():
        return sum(process.cpu_times().user + process.cpu_times().system for process in processes)

    try:
        cpu_seconds = sum_cpu_seconds()
        time.sleep(0.3)
        return sum_cpu_seconds() == cpu_seconds
    except psutil.NoSuchProcess:
        return False


def test_killed_worker_is_reported_and_replaced(client):
    document = start_endless_analysis(client)
    # A job whose worker dies before it starts is run again, so wait for its first result.
    document.wait_for_notification("skeleta/status", lambda status: "minimal" in status["detail"])
    for worker in list_workers(client):
        worker.kill()
    assert document.wait_until_idle()["detail"].endswith(f"minimization stopped: {WORKER_DIED}")
    assert_server_works(client)


def test_requests_do_not_wait_for_analysis(client):
    document = start_endless_analysis(client)
    assert document.request("hover")["range"] == document.find_range("Q30")
    assert document.request("skeleta/preview", sentence="a")["count"] == "0"
    assert client.latest_notifications["skeleta/status", document.uri]["busy"]


def test_edit_stops_analysis(client):
    document = start_endless_analysis(client)
    document.replace_text("Q30 ->", "Q30 -> '")
    poll_until(lambda: is_idle(client))
    assert_server_works(client)


def test_close_stops_analysis_and_clears_diagnostics(client):
    document = start_endless_analysis(client)
    document.close()
    poll_until(lambda: is_idle(client))
    assert_server_works(client)
    published = client.latest_notifications["textDocument/publishDiagnostics", document.uri]
    assert published["diagnostics"] == []


def test_progress_cancellation_stops_analysis(client):
    document = start_endless_analysis(client)
    [progress] = client.get_notifications("$/progress")
    client.notify("window/workDoneProgress/cancel", token=progress["token"])
    assert document.wait_until_idle()["detail"].endswith("minimization stopped: it was cancelled")
    poll_until(lambda: is_idle(client))
    assert_server_works(client)


def test_pending_request_ends_on_cancellation_and_on_edit(client):
    document = start_endless_analysis(client)
    cancelled_id = client.send_request("skeleta/suggestion", uri=document.uri)
    outdated_id = client.send_request("skeleta/suggestion", uri=document.uri)
    client.synchronize()
    client.notify("$/cancelRequest", id=cancelled_id)
    with pytest.raises(ResponseError, match="is canceled") as error:
        client.wait_for_response(cancelled_id)
    assert error.value.code == -32800
    document.replace_text("Q30", "Top")
    with pytest.raises(ResponseError, match="the grammar changed") as error:
        client.wait_for_response(outdated_id)
    assert error.value.code == -32801


def test_malformed_messages_get_errors(client):
    client.send_bytes(b"{not json")
    client.send_bytes(b"[1, 2]")
    client.notify("textDocument/didChange", nonsense=True)
    errors = []
    for method, params in [
        ("textDocument/hover", {"position": "here"}),
        ("skeleta/preview", {"uri": "untitled:1"}),
        ("skeleta/trace", {"uri": "untitled:1", "sentence": "a", "strategy": "random"}),
        ("skeleta/sentenceAt", {"uri": "untitled:1", "position": {"line": -1, "character": 0}}),
        ("skeleta/generate", {"uri": "untitled:never-opened"}),
        ("skeleta/generate", {}),
        ("no/such/method", {}),
    ]:
        with pytest.raises(ResponseError, match=r"\w") as error:
            client.request(method, **params)
        errors.append((error.value.code, str(error.value)))
    assert errors == snapshot(
        [
            (-32602, "Invalid Params"),
            (
                -32602,
                "invalid parameters for skeleta/preview: Object missing required field `sentence`",
            ),
            (
                -32602,
                "invalid parameters for skeleta/trace: Invalid enum value 'random' - at `$.strategy`",
            ),
            (
                -32602,
                "invalid parameters for skeleta/sentenceAt: Position.line should be in range [0:2147483647], but was -1. - at `$.position`",
            ),
            (-32803, "untitled:never-opened is not open"),
            (-32602, "invalid parameters for skeleta/generate: Expected `object`, got `null`"),
            (-32601, "Method Not Found: no/such/method"),
        ]
    )
    client.notifications.clear()  # The two bodies that are not JSON-RPC are logged.
    assert_server_works(client)


def test_large_weighted_grammar_is_checked_in_worker(client):
    configure_client(client, **NO_ANALYSES)
    rules = (f"N{n} -> N{(n + 1) % 1500} N{n // 2} [0.7] | 'w' [0.3]\n" for n in range(1500))
    client.open_document("#> a\nS -> 'a'\n").wait_until_idle()
    poll_until(lambda: is_idle(client))
    workers = list_workers(client)
    for worker in workers:
        worker.suspend()
    try:
        document = client.open_document("".join(rules))
        assert len(document.request("definition")) == 1
        assert ("textDocument/publishDiagnostics", document.uri) not in client.latest_notifications
    finally:
        for worker in workers:
            worker.resume()
    assert [item["code"] for item in document.wait_for_diagnostics()] == ["inconsistent"]
    document.replace_text("[0.7]", "[0.9]")
    [action, *_] = document.request_code_actions(only=["quickfix"])
    assert action["diagnostics"][0]["code"] == "probability-sum"
    assert [item["code"] for item in document.wait_for_diagnostics()] == ["probability-sum"]


def test_internal_error_is_logged_and_unwritable_cache_is_harmless(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import skeleta.ide.hover; skeleta.ide.hover.precompute_tables = lambda _: 1 / 0"
    )
    unwritable_directory = tmp_path / "sitecustomize.py" / "cache"
    env = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(unwritable_directory)}
    with LspClient(env=env) as client:
        client.open_document(REDUCIBLE_GRAMMAR)
        [log_entry, *_] = client.wait_until(lambda: client.get_notifications("window/logMessage"))
        assert log_entry["message"].splitlines()[-1] == "ZeroDivisionError: division by zero"
        assert_server_works(client)


def test_killed_server_leaves_no_process(dedicated_client):
    start_endless_analysis(dedicated_client)
    workers = list_workers(dedicated_client)
    dedicated_client.process.kill()
    assert workers
    poll_until(lambda: all(map(has_exited, workers)))


def test_shutdown_rejects_requests_and_exit_leaves_no_process(dedicated_client):
    start_endless_analysis(dedicated_client)
    workers = list_workers(dedicated_client)
    dedicated_client.request("shutdown")
    with pytest.raises(ResponseError, match=r"^the server has shut down$"):
        dedicated_client.request("workspace/symbol", query="")
    dedicated_client.send_message(method="exit")
    assert dedicated_client.process.wait(TIMEOUT_SECONDS) == 0
    poll_until(lambda: all(map(has_exited, workers)))


@pytest.mark.parametrize(("sends_shutdown", "exit_status"), [(True, 0), (False, 1)])
def test_server_exits_while_workers_start(dedicated_client, sends_shutdown, exit_status):
    dedicated_client.open_document(REDUCIBLE_GRAMMAR)
    if sends_shutdown:
        dedicated_client.send_request("shutdown")
        dedicated_client.send_message(method="exit")
    dedicated_client.process.stdin.close()
    assert dedicated_client.process.wait(TIMEOUT_SECONDS) == exit_status
