from hypothesis import given
from hypothesis import strategies as st
from nltk import edit_distance

from skeleta.text.spelling import SpellingIndex

WORDS = st.text("abAB", max_size=5)


@given(st.sets(WORDS), WORDS)
def test_find_similar_agrees_with_nltk_edit_distance(words, query):
    distances = {
        word: edit_distance(word.lower(), query.lower(), transpositions=True) for word in words
    }
    expected = sorted((distance, word) for word, distance in distances.items() if distance <= 1)
    assert SpellingIndex(words).find_similar(query) == expected


def test_find_similar_allows_two_edits_for_long_query():
    index = SpellingIndex(["Adjective", "Noun"])
    assert index.find_similar("Ajdectiv") == [(2, "Adjective")]
    assert index.find_similar("Nuo") == []
