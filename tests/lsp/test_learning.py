"""The request `skeleta/learn`."""

import pytest
from inline_snapshot import snapshot

from tests.lsp.editor import ResponseError

EXAMPLES = "((the owl) hoots)\n"


def send_action(client, answers="", **action):
    return client.request(
        "skeleta/learn", examples=EXAMPLES, answers=answers, action=action or None
    )


def test_learn_resumes_from_the_answers_of_the_previous_response(client):
    first = send_action(client)
    assert first["screen"] == snapshot(
        {
            "kind": "gap",
            "title": "Which of these are complete sentences?",
            "details": [],
            "choices": [
                {"words": "the owl", "bracketing": "(the owl)", "isTicked": False, "note": ""}
            ],
        }
    )
    second = send_action(client, first["answers"], type="answer", ticked=[0])
    assert [choice["note"] for choice in second["history"]] == ["accepted"]
    assert send_action(client, second["answers"], type="undo") == first

    state = send_action(client, second["answers"], type="correct", ticked=[])
    state = send_action(client, state["answers"], type="rename", oldName="TheOwl", newName="NP")
    state = send_action(client, state["answers"], type="add", bracketing="((the owl) sleeps)")
    while state["screen"]:
        state = send_action(client, state["answers"], type="answer", ticked=[])
    assert state["grammar"] == snapshot("""\
# This grammar agrees with 13 answers and 2 examples.

#> the owl hoots
#> the owl sleeps

%start S
S -> NP 'hoots' | NP 'sleeps'
NP -> 'the' 'owl'
""")


def test_learn_reports_an_invalid_example(client):
    with pytest.raises(ResponseError, match="this `\\(` is never closed"):
        send_action(client, type="add", bracketing="(a")
