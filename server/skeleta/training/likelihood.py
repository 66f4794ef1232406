"""The likelihood and perplexity of a corpus."""

import math
from typing import NamedTuple


class CorpusLikelihood(NamedTuple):
    """The likelihood of a corpus under a grammar.

    Attributes:
        log_probability: The sum of the natural logarithms of the sentence probabilities.
        sentence_count: The number of sentences with a probability above 0.
        token_count: The total length of those sentences.
        skipped_count: The number of other sentences. They do not affect `log_probability`.
    """

    log_probability: float = 0.0
    sentence_count: int = 0
    token_count: int = 0
    skipped_count: int = 0

    def add_sentence(
        self, length: int, log_probability: float | None, frequency: int = 1
    ) -> CorpusLikelihood:
        """Return the likelihood with `frequency` more copies of a sentence of `length` tokens."""
        if log_probability is None or log_probability == -math.inf:
            return self._replace(skipped_count=self.skipped_count + frequency)
        return CorpusLikelihood(
            self.log_probability + frequency * log_probability,
            self.sentence_count + frequency,
            self.token_count + frequency * length,
            self.skipped_count,
        )

    @property
    def log_perplexity(self) -> float | None:
        """The natural logarithm of the per-token perplexity, or None if there is no token."""
        return -self.log_probability / self.token_count if self.token_count else None
