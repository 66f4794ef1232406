import pytest
from lsprotocol import types

from skeleta.lint import AMBIGUITY_ANALYSIS
from skeleta.lsp.open_file import MAX_INLINE_CHARACTERS, OpenFile, UnresolvedActions
from skeleta.lsp.position_encoding import PositionEncoder

SMALL_TEXT = "S -> 'a'\n"
LARGE_TEXT = SMALL_TEXT + "#" * MAX_INLINE_CHARACTERS


@pytest.mark.parametrize(
    ("uri", "text", "last_seconds", "expected"),
    [
        ("file:///g.cfg", SMALL_TEXT, None, True),
        ("file:///g.cfg", SMALL_TEXT, 0.1, True),
        ("file:///g.cfg", SMALL_TEXT, 30, False),
        ("file:///g.cfg", LARGE_TEXT, None, False),
        ("file:///g.cfg", LARGE_TEXT, 0.1, True),
        ("untitled:1", SMALL_TEXT, 30, True),
        ("untitled:1", LARGE_TEXT, 30, False),
    ],
    ids=lambda value: str(value)[:13],
)
def test_check_is_quick_by_size_and_last_duration(uri, text, last_seconds, expected):
    item = types.TextDocumentItem(uri, "cfg", 1, text)
    file = OpenFile(item, PositionEncoder(), is_known_grammar=True)
    version = file.get_current_version()
    key = version.get_document(None).key
    if last_seconds is not None:
        file.analysis_seconds[key, AMBIGUITY_ANALYSIS] = last_seconds
    assert version.is_check_quick(key, AMBIGUITY_ANALYSIS) is expected


def test_unresolved_actions_evict_oldest():
    actions = UnresolvedActions(max_count=2)
    action_ids = [actions.add_action({key: None}) for key in "abc"]
    assert list(map(actions.find_action, action_ids)) == [None, {"b": None}, {"c": None}]
