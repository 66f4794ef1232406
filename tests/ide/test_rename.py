import pytest

from skeleta.errors import SkeletaError
from skeleta.ide.rename import prepare_rename, rename_symbol
from tests.ide.fixtures import OWLS_GRAMMAR, parse_fixture, parse_owls_fixture


@pytest.mark.parametrize(
    ("marked_excerpt", "old_name", "new_name"),
    [("S -> N$0P", "NP", "Subject"), ("'ow$0ls'", "owls", "bats")],
)
def test_rename_updates_rules_and_examples(marked_excerpt, old_name, new_name):
    fixture = parse_owls_fixture(marked_excerpt)
    assert prepare_rename(fixture.source_file, fixture.position).name == old_name
    edits = rename_symbol(fixture.source_file, fixture.position, new_name)
    assert fixture.apply_edits(edits) == OWLS_GRAMMAR.replace(old_name, new_name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S -$0> 'a'\n", "^there is no nonterminal or terminal at the cursor to rename$"),
        ("$0S -> 'a'\nA -> 'b\n", "^line 2, column 6: "),
        ("$0S -> T\nT -> 'a'\n", "`T`"),
    ],
    ids=["no symbol", "syntax error", "name in use"],
)
def test_rename_rejects_invalid_request(text, message):
    fixture = parse_fixture(text)
    with pytest.raises(SkeletaError, match=message):
        rename_symbol(fixture.source_file, fixture.position, "T")
