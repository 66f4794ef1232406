"""Incremental edits leave the same state as opening the final text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.lsp.inputs import NO_ANALYSES, configure_client

FRAGMENTS = [
    *("S", "NP", "é", "😀", "'😀'", "'a'", "'", " ", " -> ", " | ", "[0.5]", "#", "#> ", "\\"),
    *("\n", "\r\n", "\r", "\f", "\x85", "\u2028", "\nS -> NP 'a'\n", "\nNP -> '😀' | X\r\n"),
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join)
EDITS = st.lists(st.tuples(st.integers(0, 60), st.integers(0, 8), TEXTS), max_size=6)


@pytest.fixture(autouse=True)
def disable_analyses(each_client):
    assert each_client.server_capabilities["positionEncoding"] == each_client.encoding
    configure_client(each_client, **NO_ANALYSES)


def request_state(document):
    document.request("skeleta/runExamples")
    diagnostics = [
        (diagnostic["code"], diagnostic["range"], diagnostic["message"])
        for diagnostic in document.wait_for_diagnostics()
    ]
    return diagnostics, document.request("semanticTokens/full"), document.request("documentSymbol")


@settings(max_examples=60)
@given(TEXTS, EDITS)
def test_random_edits_match_fresh_open(each_client, text, edits):
    document = each_client.open_document(text)
    for start_index, length, new_text in edits:
        offsets = [
            offset
            for offset in range(len(document.text) + 1)
            if document.text[offset - 1 : offset + 1] != "\r\n"
        ]
        start_index %= len(offsets)
        start, end = offsets[start_index], offsets[min(start_index + length, len(offsets) - 1)]
        range_ = {"start": document.get_position(start), "end": document.get_position(end)}
        document.apply_edits([{"range": range_, "newText": new_text}])
        document.request("documentHighlight")
    edited_state = request_state(document)
    fresh_document = each_client.open_document(document.text, document.uri)
    each_client.synchronize()
    assert request_state(fresh_document) == edited_state
    fresh_document.close()


def get_undefined_name(document):
    [diagnostic] = document.wait_for_diagnostics("undefined-symbol")
    return document.get_text(diagnostic["range"])


def test_positions_use_client_code_units(each_client):
    assert get_undefined_name(each_client.open_document("S -> '😀é' Typo\n")) == "Typo"


def test_positions_on_long_non_ascii_line(each_client):
    alternatives = " | ".join(f"'😀{index}'" for index in range(5000))
    document = each_client.open_document(f"S -> {alternatives} Typo\n")
    data = document.request("semanticTokens/range", range=document.find_range("Typo"))["data"]
    assert len(data) == 5 * 5002
    assert sum(data[1::5]) == document.find_range("Typo")["start"]["character"]


def test_insertion_past_end_is_appended(each_client):
    document = each_client.open_document("S -> 'a'")
    position = {"line": 7, "character": 3}
    document.send_changes({"range": {"start": position, "end": position}, "text": " Typo"})
    document.text += " Typo"
    assert get_undefined_name(document) == "Typo"


def test_full_change_replaces_text(each_client):
    document = each_client.open_document("S -> 'a'\n")
    document.send_changes({"text": "T -> 'b'\n"})
    assert [symbol["name"] for symbol in document.request("documentSymbol")] == ["T"]
