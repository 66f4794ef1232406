"""The changes that skeleta makes to the protocol layer of pygls."""

from contextlib import suppress
from enum import Enum
from typing import Any

import attrs
import msgspec
from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcServerNotInitialized,
)
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
)

_TEXT_SYNCHRONIZATION_METHODS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.NOTEBOOK_DOCUMENT_DID_OPEN,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE,
)


class _JsonObjectView:
    """A JSON object with the attribute names of an lsprotocol class.

    An absent or empty member is None, because Lua clients confuse `[]` with `{}`.
    """

    def __init__(self, members: object) -> None:
        if not isinstance(members, dict):
            raise TypeError(f"expected a JSON object, not {type(members).__name__}")
        self._members = members

    def __getattr__(self, name: str) -> object:
        first_word, *other_words = name.split("_")
        value = self._members.get(first_word + "".join(map(str.title, other_words)))
        if value in ([], {}):
            return None
        return _JsonObjectView(value) if isinstance(value, dict) else value


class SkeletaProtocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._custom_params_types: dict[str, type[msgspec.Struct]] = {}
        # pygls also ends lines at form feeds, which corrupts its copy of a text. `TextBuffer`
        # replaces that copy.
        for method in _TEXT_SYNCHRONIZATION_METHODS:
            del self.fm.builtin_features[method]
        for lsp_type in types.ALL_TYPES_MAP.values():
            if isinstance(lsp_type, type) and issubclass(lsp_type, Enum):
                self._converter.register_structure_hook(lsp_type, _decode_enum)
        # Generating a decoder for each of about 90 capability classes would delay `initialize`.
        self._converter.register_structure_hook_func(
            lambda lsp_type: lsp_type is types.ClientCapabilities,
            lambda members, _: _JsonObjectView(members or {}),
        )

    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def register_custom_method(self, method: str, params_type: type[msgspec.Struct]) -> None:
        """Validate and decode the parameters of `method` as `params_type`."""
        self._custom_params_types[method] = params_type

    def structure_message(self, data: dict[str, Any]) -> Any:
        """Decode a message, and answer a malformed request with an error, which pygls does not."""
        if "jsonrpc" not in data or "method" not in data:
            return super().structure_message(data)
        try:
            return self._decode_call(data)
        except JsonRpcException as error:
            if "id" in data:
                with suppress(TypeError, ValueError):  # The id may be malformed too.
                    self._send_response(data["id"], error=error.to_response_error())
            raise

    def _decode_call(self, data: dict[str, Any]) -> Any:
        """Decode a request or a notification."""
        method = data["method"]
        if method not in self._custom_params_types:
            if not self.get_message_type(method):
                # Without `params`, pygls reports an unknown method as an internal error.
                data = {"params": None, **data}
            return super().structure_message(data)
        try:
            params = msgspec.convert(data.get("params"), self._custom_params_types[method])
        except msgspec.ValidationError as error:
            raise JsonRpcInvalidParams(f"invalid parameters for {method}: {error}") from None
        if "id" in data:
            return JsonRPCRequestMessage(data["id"], method, data["jsonrpc"], params)
        return JsonRPCNotification(method, data["jsonrpc"], params)

    def handle_message(self, message: Any) -> None:
        """Before `initialize` and after `shutdown`, reject requests and drop notifications."""
        method = getattr(message, "method", None)
        error: JsonRpcException
        if method in (None, types.EXIT):
            super().handle_message(message)
            return
        if self._workspace is None and method != types.INITIALIZE:
            error = JsonRpcServerNotInitialized("send `initialize` first")
        elif self._shutdown:
            error = JsonRpcInvalidRequest("the server has shut down")
        else:
            super().handle_message(message)
            return
        if hasattr(message, "id"):
            self._send_response(message.id, error=error.to_response_error())

    def _serialize_message(self, data: Any) -> dict[str, Any]:
        """Convert one level of `data`. `json.dumps` calls this for each value it cannot encode."""
        if isinstance(data, msgspec.Struct):
            values = msgspec.structs.astuple(data)
            return dict(zip(data.__struct_encode_fields__, values, strict=True))
        if isinstance(data, JsonRPCResponseMessage | JsonRPCNotification):
            # `json` encodes a large plain result many times faster than the converter walks it.
            return attrs.asdict(data, recurse=False)
        return super()._serialize_message(data)


def _decode_enum(value: object, enum_type: type[Enum]) -> object:
    """Return the member for `value`, or `value` itself if a later version of LSP added it."""
    try:
        return enum_type(value)
    except ValueError:
        return value
