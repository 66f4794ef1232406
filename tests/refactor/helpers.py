from collections import Counter

import nltk

from skeleta.editing import apply_grammar_edit
from skeleta.grammar import Terminal
from skeleta.syntax import read
from skeleta.text.lines import LineIndex
from tests.oracles import count_trees_by_sentence


def read_selection(marked_text):
    """Return the document of `marked_text` without its marks, and the span between `«` and `»`."""
    text = marked_text.replace("«", "").replace("»", "")
    span = LineIndex(text).get_span(marked_text.index("«"), marked_text.index("»") - 1)
    return read(text), span


def apply_to_text(document, edit):
    return apply_grammar_edit(document, edit).document.text


def compute_sentence_probabilities(grammar, max_height, max_length=3):
    """Return the probability of each short sentence, summed over trees up to `max_height`."""
    table = {}
    for _ in range(max_height):
        next_table = {name: Counter() for name in grammar.nonterminals}
        for lhs, rhs, weight in grammar.rules:
            prefixes = {"": float(weight)}
            for symbol in rhs:
                parts = {symbol.word: 1} if isinstance(symbol, Terminal) else table.get(symbol, {})
                extended = Counter()
                for prefix, probability in prefixes.items():
                    extended.update({prefix + part: probability * parts[part] for part in parts})
                prefixes = {text: extended[text] for text in extended if len(text) <= max_length}
            next_table[lhs].update(prefixes)
        table = next_table
    return dict(table[grammar.start])


def assert_same_distribution(document, edit):
    """NLTK loads the edited text, and short sentences keep their probabilities."""
    edited = apply_grammar_edit(document, edit).document
    nltk.PCFG.fromstring(edited.text)
    old, new = document.grammar, edited.grammar
    assert count_trees_by_sentence(new, 3, max_count=1) == count_trees_by_sentence(
        old, 3, max_count=1
    )
    # A refactoring at most doubles or halves the height of a tree, so the sums bound each other.
    lower_bounds = compute_sentence_probabilities(old, max_height=10)
    probabilities = compute_sentence_probabilities(new, max_height=20)
    for sentence, upper_bound in compute_sentence_probabilities(old, max_height=40).items():
        probability = probabilities.get(sentence, 0)
        assert lower_bounds.get(sentence, 0) - 1e-12 <= probability <= upper_bound + 1e-12
