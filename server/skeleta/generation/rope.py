"""Sequences of words that are concatenated and compared in constant time and space."""

from dataclasses import dataclass, field

_FINGERPRINT_MODULUS = 2**127 - 1
_FINGERPRINT_BASE = 0x2545F4914F6CDD1D9E3779B97F4A7C15

type RopePart = Rope | tuple[str, ...]


@dataclass(slots=True, unsafe_hash=True, repr=False)
class Rope:
    """The concatenation of `parts`. Ropes of one `RopeFactory` are equal if their words are.

    Attributes:
        fingerprint: A 127-bit polynomial hash of the words (Karp and Rabin 1987).
        base_power: `_FINGERPRINT_BASE` to the power of the length, modulo `_FINGERPRINT_MODULUS`.
    """

    fingerprint: int
    base_power: int = field(compare=False)
    parts: tuple[RopePart, ...] = field(compare=False)

    def flatten_words(self) -> tuple[str, ...]:
        words: list[str] = []
        stack: list[RopePart] = [self]
        while stack:
            part = stack.pop()
            if isinstance(part, Rope):
                stack += part.parts[::-1]
            else:
                words += part
        return tuple(words)


class RopeFactory:
    """Concatenates ropes and tuples. It numbers the words, so no result depends on `hash`."""

    def __init__(self) -> None:
        self._word_ids: dict[str, int] = {}
        self._leaves: dict[tuple[str, ...], Rope] = {}

    def concatenate_parts(self, prefix: RopePart, suffix: RopePart) -> Rope:
        first = prefix if isinstance(prefix, Rope) else self._get_leaf(prefix)
        second = suffix if isinstance(suffix, Rope) else self._get_leaf(suffix)
        return Rope(
            (first.fingerprint * second.base_power + second.fingerprint) % _FINGERPRINT_MODULUS,
            first.base_power * second.base_power % _FINGERPRINT_MODULUS,
            (prefix, suffix),
        )

    def _get_leaf(self, words: tuple[str, ...]) -> Rope:
        if (leaf := self._leaves.get(words)) is None:
            fingerprint = 0
            for word in words:
                word_id = self._word_ids.setdefault(word, len(self._word_ids) + 1)
                fingerprint = (fingerprint * _FINGERPRINT_BASE + word_id) % _FINGERPRINT_MODULUS
            base_power = pow(_FINGERPRINT_BASE, len(words), _FINGERPRINT_MODULUS)
            leaf = self._leaves[words] = Rope(fingerprint, base_power, (words,))
        return leaf
