import pytest

from skeleta.budget import UNLIMITED
from skeleta.errors import SkeletaError
from skeleta.ide.generation import generate_sentences
from tests.ide.fixtures import read_document


def test_generate_sentences_is_shortest_first_or_seeded():
    document = read_document("S -> 'a' S | 'b'\n")
    assert generate_sentences(document, UNLIMITED, 3) == ["b", "a b", "a a b"]
    sample = generate_sentences(document, UNLIMITED, 20, seed=1)
    assert len(sample) == 20
    assert sample == generate_sentences(document, UNLIMITED, 20, seed=1)
    assert sample != generate_sentences(document, UNLIMITED, 20, seed=2)


def test_generate_sentences_rejects_syntax_error():
    with pytest.raises(SkeletaError, match=r"^cannot generate sentences: syntax error in line 2: "):
        generate_sentences(read_document("S -> 'a'\nS -> 'b\n"), UNLIMITED, 3)
