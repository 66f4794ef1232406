"""Sets of small integers, represented as the bits of an `int`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

type BitsetKey = tuple[int, int]
"""The result of `make_hash_key`: the bit length and the bitset."""


def iter_bits(bitset: int) -> Iterator[int]:
    """Yield the members of `bitset` in descending order."""
    while bitset:
        highest_bit = bitset.bit_length() - 1
        yield highest_bit
        bitset ^= 1 << highest_bit


def get_lowest_bit(bitset: int) -> int:
    """Return the smallest member of the non-empty `bitset`."""
    return (bitset & -bitset).bit_length() - 1


def make_hash_key(bitset: int) -> BitsetKey:
    """Return a dictionary key for `bitset`. `hash(1 << n)` alone has only 61 distinct values."""
    return bitset.bit_length(), bitset


def compute_minterms(
    labeled_bitsets: Iterable[tuple[int, int]],
) -> Iterable[tuple[int, tuple[int, ...]]]:
    """Partition the union of overlapping bitsets into minterms.

    Args:
        labeled_bitsets: Pairs of a label and a bitset.

    Returns:
        Disjoint bitsets, each with the labels of the input bitsets that contain it.
    """
    minterms: list[int] = []
    labels: list[tuple[int, ...]] = []
    union = 0
    for label, bitset in labeled_bitsets:
        overlap, new_bits = bitset & union, bitset & ~union
        index = len(minterms)
        while overlap:
            index -= 1
            if intersection := overlap & minterms[index]:
                overlap ^= intersection
                if intersection != minterms[index]:
                    minterms.append(minterms[index] ^ intersection)
                    labels.append(labels[index])
                    minterms[index] = intersection
                labels[index] += (label,)
        if new_bits:
            union |= new_bits
            minterms.append(new_bits)
            labels.append((label,))
    return zip(minterms, labels, strict=True)


class PreimageIndex:
    """Computes and caches preimages under the partial function `index -> images[index]`."""

    def __init__(self, images: Sequence[int | None]) -> None:
        self._cache: dict[BitsetKey, int] = {}
        self._indices_by_image: defaultdict[int | None, list[int]] = defaultdict(list)
        for index, image in enumerate(images):
            self._indices_by_image[image].append(index)

    def compute_preimage(self, bitset: int) -> int:
        """Return the bitset of the indices whose image is in `bitset`."""
        key = make_hash_key(bitset)
        preimage = self._cache.get(key)
        if preimage is None:
            preimage = 0
            for image in iter_bits(bitset):
                for index in self._indices_by_image[image]:
                    preimage |= 1 << index
            self._cache[key] = preimage
        return preimage
