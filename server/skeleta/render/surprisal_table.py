"""The surprisal of each word of a sentence, as rows of text."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from skeleta.render.numbers import format_probability
lazy from skeleta.parsing.surprisal import PrefixProbabilities

END_OF_SENTENCE = "(end)"


class SurprisalRow(NamedTuple):
    """Both numbers are empty after an impossible word."""

    word: str
    bits: str
    prefix_probability: str


def list_surprisal_rows(
    words: Sequence[str], prefixes: PrefixProbabilities, sentence_log_probability: float | None
) -> list[SurprisalRow]:
    """Return a row for each of `words`, and one for the end of the sentence."""
    end_surprisal = prefixes.compute_end_surprisal(sentence_log_probability)
    end_log = -math.inf if sentence_log_probability is None else sentence_log_probability
    rows = []
    for word, bits, log_probability in zip(
        [*words, END_OF_SENTENCE],
        [*prefixes.surprisals, end_surprisal],
        [*prefixes.log_probabilities, end_log],
        strict=True,
    ):
        if bits is None:
            rows.append(SurprisalRow(word, "", ""))
        else:
            bits_text = "∞" if bits == math.inf else f"{bits:.2f}"
            rows.append(SurprisalRow(word, bits_text, format_probability(log_probability, 6)))
    return rows
