import json
from pathlib import Path

import pytest

from skeleta.syntax import is_grammar_text

FIXTURES = json.loads(Path(__file__).with_name("detection_fixtures.json").read_text("utf-8"))


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda fixture: fixture["name"])
def test_is_grammar_text_matches_shared_fixtures(fixture):
    assert is_grammar_text(fixture["text"]) is fixture["is_grammar"]
