"""Two servers that most tests share, with the two extremes of client capabilities."""

import pytest

from tests.lsp.editor import LspClient


@pytest.fixture(scope="session")
def shared_client():
    with LspClient() as client:
        yield client


@pytest.fixture(scope="session")
def workspace_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("workspace")


@pytest.fixture(scope="session")
def shared_minimal_client(workspace_directory):
    capabilities = {"textDocument": {"hover": {"contentFormat": ["plaintext"]}}}
    with LspClient(capabilities, "utf-8", workspace_directory) as client:
        yield client


def reset_client(client):
    """Close all files, restore the default settings, and check that no error was logged."""
    for document in list(client.open_documents.values()):
        document.close()
    client.notify("workspace/didChangeConfiguration", settings={"skeleta": {}})
    client.synchronize()
    logged_errors = client.get_notifications("window/logMessage")
    client.notifications.clear()
    client.latest_notifications.clear()
    assert logged_errors == []


@pytest.fixture
def client(shared_client):
    """A client with every capability that the server uses, and UTF-16 positions."""
    yield shared_client
    reset_client(shared_client)


@pytest.fixture
def minimal_client(shared_minimal_client):
    """A client with no optional capability, plain-text hovers and UTF-8 positions."""
    yield shared_minimal_client
    reset_client(shared_minimal_client)


@pytest.fixture(params=["client", "minimal_client"])
def each_client(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def open_sample(client, samples):
    """Opens a sample grammar, with the cursor before the text `cursor_before`."""

    def open_document(name, cursor_before=""):
        text = (samples / name).read_text("utf-8")
        return client.open_document(text.replace(cursor_before, f"$0{cursor_before}", 1))

    return open_document
