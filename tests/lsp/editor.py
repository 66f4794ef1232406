"""An LSP client for tests and benchmarks. It starts `skeleta serve` and exchanges real messages."""

import itertools
import json
import subprocess
import sys
import threading
from queue import SimpleQueue
from time import monotonic, sleep

from skeleta.text.lines import split_lines

TIMEOUT_SECONDS = 120
CURSOR_MARKER = "$0"
FULL_CAPABILITIES = {
    "textDocument": {
        "codeAction": {"dataSupport": True, "resolveSupport": {"properties": ["edit"]}},
        "completion": {"completionItem": {"snippetSupport": True}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "hover": {"contentFormat": ["markdown"]},
    },
    "workspace": {"workspaceEdit": {"documentChanges": True}, "codeLens": {"refreshSupport": True}},
    "window": {"workDoneProgress": True},
}
_CODEC_AND_UNIT_SIZE = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


def poll_until(condition):
    """Call `condition` repeatedly until it is true, and return its value."""
    deadline = monotonic() + TIMEOUT_SECONDS
    while not (value := condition()):
        assert monotonic() < deadline
        sleep(0.05)
    return value


class ResponseError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class LspClient:
    """A client with its own server process. `options` are the initialization options.

    Attributes:
        latest_notifications: The last parameters of each notification about a file, by method
            and URI.
        notifications: The notifications that name no file, in order of arrival.
        requested_edits: The edits of the server's `workspace/applyEdit` requests.
    """

    def __init__(
        self, capabilities=FULL_CAPABILITIES, encoding="utf-16", root=None, env=None, **options
    ):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "skeleta", "serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=env,
        )
        self.encoding = encoding
        self.latest_notifications = {}
        self.notifications = []
        self.requested_edits = []
        self.open_documents = {}
        self._received_bodies = SimpleQueue()
        self._responses = {}
        self._ids = itertools.count(1)
        threading.Thread(target=self._read_messages, daemon=True).start()
        self.server_capabilities = self.request(
            "initialize",
            capabilities=capabilities | {"general": {"positionEncodings": [encoding]}},
            processId=None,
            rootUri=root and root.as_uri(),
            initializationOptions=options,
        )["capabilities"]
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def _read_messages(self):
        content_length = 0
        for header in self.process.stdout:
            if header.startswith(b"Content-Length"):
                content_length = int(header.split()[1])
            elif not header.strip():
                self._received_bodies.put(self.process.stdout.read(content_length))
        self._received_bodies.put(None)

    def send_bytes(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send_message(self, **message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method, **params):
        self.send_message(method=method, params=params)

    def send_request(self, method, **params):
        """Send a request, and return its id without waiting for the response."""
        request_id = next(self._ids)
        self.send_message(id=request_id, method=method, params=params or None)
        return request_id

    def wait_for_response(self, request_id):
        self.wait_until(lambda: request_id in self._responses)
        response = self._responses.pop(request_id)
        if "error" in response:
            raise ResponseError(response["error"])
        return response["result"]

    def request(self, method, **params):
        return self.wait_for_response(self.send_request(method, **params))

    def wait_until(self, condition):
        """Process messages until `condition()` is true, and return its value."""
        deadline = monotonic() + TIMEOUT_SECONDS
        while not (value := condition()):
            body = self._received_bodies.get(timeout=max(0, deadline - monotonic()))
            assert body is not None, "the server has exited"
            message = json.loads(body)
            if "method" not in message:
                self._responses[message["id"]] = message
            elif "id" in message:
                result = None
                if message["method"] == "workspace/applyEdit":
                    self.requested_edits.append(message["params"]["edit"])
                    result = {"applied": True}
                self.send_message(id=message["id"], result=result)
            elif uri := message["params"].get("uri"):
                self.latest_notifications[message["method"], uri] = message["params"]
            else:
                self.notifications.append(message)
        return value

    def synchronize(self):
        """Return once every notification that earlier messages caused directly has arrived."""
        self.request("codeAction/resolve", title="no-op")

    def get_notifications(self, method):
        """Return the parameters of each received notification of `method` that names no file."""
        return [message["params"] for message in self.notifications if message["method"] == method]

    def get_shown_messages(self):
        self.synchronize()
        return [params["message"] for params in self.get_notifications("window/showMessage")]

    def open_document(self, text, uri=None, language_id="cfg"):
        """Open `text`, in which `$0` marks the cursor. The default `uri` is an untitled file."""
        return ClientDocument(self, text, uri or f"untitled:grammar-{next(self._ids)}", language_id)


class ClientDocument:
    """The client's copy of an open file."""

    def __init__(self, client, text, uri, language_id):
        self.client, self.uri, self.version = client, uri, 1
        self.text = text.replace(CURSOR_MARKER, "")
        self.cursor = self.get_position(max(text.find(CURSOR_MARKER), 0))
        item = {"uri": uri, "languageId": language_id, "version": 1, "text": self.text}
        client.notify("textDocument/didOpen", textDocument=item)
        client.open_documents[uri] = self

    def get_position(self, offset):
        lines = split_lines(self.text[:offset])
        codec, unit_size = _CODEC_AND_UNIT_SIZE[self.client.encoding]
        return {"line": len(lines) - 1, "character": len(lines[-1].encode(codec)) // unit_size}

    def get_offset(self, position):
        offset = 0
        lines = split_lines(self.text)
        for line in lines[: position["line"]]:
            offset += len(line)
            offset += 2 if self.text.startswith("\r\n", offset) else 1
        codec, unit_size = _CODEC_AND_UNIT_SIZE[self.client.encoding]
        line = lines[position["line"]] if position["line"] < len(lines) else ""
        return offset + len(line.encode(codec)[: position["character"] * unit_size].decode(codec))

    def get_text(self, range_):
        return self.text[self.get_offset(range_["start"]) : self.get_offset(range_["end"])]

    def find_range(self, substring):
        start = self.text.index(substring)
        return {"start": self.get_position(start), "end": self.get_position(start + len(substring))}

    def send_changes(self, *changes):
        """Send content changes without applying them to `text`."""
        self.version += 1
        identifier = {"uri": self.uri, "version": self.version}
        self.client.notify(
            "textDocument/didChange", textDocument=identifier, contentChanges=changes
        )

    def apply_edits(self, edits):
        """Apply a list of text edits or a workspace edit, as one change."""
        if "changes" in edits:
            edits = edits["changes"][self.uri]
        elif "documentChanges" in edits:
            [document_change] = edits["documentChanges"]
            assert document_change["textDocument"] == {"uri": self.uri, "version": self.version}
            edits = document_change["edits"]

        def get_offsets(edit):
            return self.get_offset(edit["range"]["start"]), self.get_offset(edit["range"]["end"])

        changes = []
        for edit in reversed(sorted(edits, key=get_offsets)):  # noqa: C413 - reverses ties too
            start, end = get_offsets(edit)
            self.text = self.text[:start] + edit["newText"] + self.text[end:]
            changes.append({"range": edit["range"], "text": edit["newText"]})
        self.send_changes(*changes)

    def replace_text(self, old, new):
        self.apply_edits([{"range": self.find_range(old), "newText": new}])

    def save(self):
        self.client.notify("textDocument/didSave", textDocument={"uri": self.uri})

    def close(self):
        self.client.notify("textDocument/didClose", textDocument={"uri": self.uri})
        self.client.open_documents.pop(self.uri, None)

    def request(self, method, **params):
        """Send a `skeleta/*` request, or the `textDocument/` request `method` at the cursor."""
        if method.startswith("skeleta/"):
            return self.client.request(method, uri=self.uri, **params)
        defaults = {"textDocument": {"uri": self.uri}, "position": self.cursor}
        return self.client.request(f"textDocument/{method}", **defaults | params)

    def wait_for_notification(self, method, condition=bool):
        """Wait for a notification about the current version that satisfies `condition`."""

        def get_matching_params():
            params = self.client.latest_notifications.get((method, self.uri), {})
            return params.get("version") == self.version and condition(params) and params

        return self.client.wait_until(get_matching_params)

    def wait_until_idle(self):
        """Wait until no check is running, and return the status."""
        self.client.synchronize()
        return self.wait_for_notification("skeleta/status", lambda status: not status["busy"])

    def wait_for_diagnostics(self, code=None):
        """Return the current diagnostics. With `code`, wait for and return those with that code."""

        def select_diagnostics(params):
            return [item for item in params["diagnostics"] if code in (None, item["code"])]

        condition = select_diagnostics if code else bool
        params = self.wait_for_notification("textDocument/publishDiagnostics", condition)
        return select_diagnostics(params)

    def request_hover(self, **params):
        hover = self.request("hover", **params)
        return hover and hover["contents"]["value"]

    def request_code_actions(self, range_=None, **context):
        range_ = range_ or {"start": self.cursor, "end": self.cursor}
        return self.request("codeAction", range=range_, context={"diagnostics": [], **context})

    def apply_code_action(self, action):
        if "edit" not in action:
            action = self.client.request("codeAction/resolve", **action)
        self.apply_edits(action["edit"])
