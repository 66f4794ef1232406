"""Estimation of an unknown-word model from the rarest words of a treebank."""

from collections import defaultdict
from collections.abc import Mapping

from skeleta.corpus.unknown_words import GENERIC_SIGNATURE, list_signatures
from skeleta.errors import SkeletaError
from skeleta.grammar import Rule, Terminal

_SMOOTHING_COUNT = 0.5
"""The number of additional observations of each signature, distributed as those of all rare words.

A rare signature would otherwise exclude most parts of speech.
"""


def count_signature_rules(counts: Mapping[Rule, float]) -> dict[Rule, float]:
    """Return counts for rules from preterminals to signatures, given the rule `counts` of trees.

    Each occurrence of a word of the lowest frequency, normally 1, also counts as its signature.

    Raises:
        SkeletaError: No rule in `counts` has a single word as its right-hand side.
    """
    lexical_counts: dict[tuple[str, str], float] = {}
    word_counts = defaultdict[str, float](float)
    for rule, count in counts.items():
        if len(rule.rhs) == 1 and isinstance(terminal := rule.rhs[0], Terminal):
            lexical_counts[rule.lhs, terminal.word] = count
            word_counts[terminal.word] += count
    if not word_counts:
        raise SkeletaError("an unknown-word model needs trees with tagged words, as in `(N dog)`")
    min_count = min(word_counts.values())
    tag_counts = defaultdict[str, float](float)
    signature_counts = defaultdict[tuple[str, str], float](float)
    for (tag, word), count in lexical_counts.items():
        if word_counts[word] == min_count:
            tag_counts[tag] += count
            signature_counts[tag, list_signatures(word)[0]] += count
    total_count = sum(tag_counts.values())
    signatures = sorted({GENERIC_SIGNATURE, *(signature for _, signature in signature_counts)})
    return {
        Rule(tag, (Terminal(signature),)): signature_counts[tag, signature]
        + _SMOOTHING_COUNT * tag_count / total_count
        for tag, tag_count in tag_counts.items()
        for signature in signatures
    }
