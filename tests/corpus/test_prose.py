import pytest

import skeleta
from skeleta.corpus.sentences import read_sentences
from skeleta.syntax import build_example_update_edits, read

LEXICON = """S -> 'the' | 'dog' | 'Mr.' | "'s" | 'did' | "n't" | '?' | 'New York' | 'é' | 'x'"""
GRAMMAR = "S -> 'the' 'dog' 'barks'\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The DOG.", ["the", "dog"]),
        ("“The dog?!”", ["the", "dog", "?"]),
        ("mr. Dog’s dog, (the dog)", ["Mr.", "dog", "'s", "dog", "the", "dog"]),
        ("Didn't", ["did", "n't"]),
        ("new york.", ["New York"]),
        ("E\u0301 — x", ["é", "x"]),
        ("Cat-like, o'clock.", ["Cat-like", "o'clock"]),
        ("x + x - x", ["x", "+", "x", "-", "x"]),
    ],
)
def test_prose_tokenizer_splits_by_vocabulary(text, expected):
    assert read(LEXICON).select_tokenizer(is_prose=True).split_sentence(text) == expected


def test_prose_word_matches_every_case_variant():
    assert skeleta.parse("S -> 'May' 'may'", "MAY May.", prose=True).count == 1


def test_prose_is_refused_for_raw_text():
    with pytest.raises(skeleta.SkeletaError, match="reads raw text"):
        skeleta.parse(skeleta.load('a = "x"\n', notation="abnf"), "x", prose=True)


def test_failed_example_offers_prose_directive():
    document = read(f"#> The dog barks.\n{GRAMMAR}")
    [diagnostic] = skeleta.check(document)
    fixed = document.reparse(diagnostic.fixes[0].change(document))
    assert fixed.text == f"# skeleta: prose\n{document.text}"
    assert skeleta.check(fixed) == []


@pytest.mark.parametrize(
    ("grammar", "line", "expected"),
    [
        (GRAMMAR, "*dog the", (("dog", "the"), False)),
        (GRAMMAR, " * dog", (("dog",), False)),
        (GRAMMAR, "true : *dog", (("*dog",), True)),
        ("S -> '*' 'p'", "* p", (("*", "p"), None)),
        ("S -> '**' 'p'", "** p", (("**", "p"), None)),
    ],
)
def test_leading_star_marks_rejection_unless_it_is_a_word(grammar, line, expected):
    [sentence] = read_sentences([line], read(grammar).grammar)
    assert sentence[1:] == expected
    [example] = read(f"#> {line}\n{grammar}").examples
    assert (example.words, example.expected) == (expected[0], expected[1] is not False)


@pytest.mark.parametrize(("expected", "line"), [(True, "#> the dog"), (2, "#> 2 : the dog")])
def test_expectation_edit_replaces_star(expected, line):
    document = read(f"#> *the dog\n{GRAMMAR}")
    edits = build_example_update_edits(document, document.examples[0], expected=expected)
    assert document.reparse(edits).lines[0] == line
