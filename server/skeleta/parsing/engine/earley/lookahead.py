"""The encoded sentence, and the FIRST and FOLLOW sets that contain each of its tokens.

The sets are computed on demand for each token type, by a search of `KernelTables.lookahead_graph`,
so no table of all nonterminals by all terminals is needed.
"""

import math
from array import array
from collections.abc import Iterable, Mapping, Sequence
from struct import Struct
from typing import Final, NamedTuple

from skeleta import jit
from skeleta.parsing.engine.numeric.arrays import CsrMultimap, FloatArray, IntArray, make_int_array
from skeleta.parsing.engine.tables.build import ZERO_WEIGHT_SCORE, KernelTables

END_OF_INPUT: Final = 0
"""The token type of the end marker, which follows the last token."""

_NO_TOKEN_TYPE: Final = -1
_MAX_CACHE_BYTES = 16_000_000


class EncodedSentence(NamedTuple):
    """Equal tokens have the same *token type*. A *candidate* is a terminal that a type matches."""

    length: int
    first_root: int
    end_root: int
    """The labels from `first_root` up to `end_root` are predicted at position 0."""
    token_type: IntArray
    """By position."""
    candidates: CsrMultimap
    """By token type: its terminals. For `END_OF_INPUT`, the FOLLOW vertices of the roots."""
    candidate_weight: FloatArray
    candidate_score: FloatArray


class LookaheadCache(NamedTuple):
    """For each token type, a row with one flag for each vertex of the lookahead graph.

    The token types from `last_row` on share that row.
    """

    row_length: int
    last_row: int
    flags: bytearray
    row_token_type: IntArray
    """By row: the token type whose flags it holds, or `_NO_TOKEN_TYPE`."""
    initial_flags: bytearray
    """The flags that are set for every token type."""
    search_stack: IntArray


def encode_sentence(
    tables: KernelTables,
    roots: range,
    token_types: Sequence[int],
    terminal_weights: Iterable[Mapping[int, float]],
) -> EncodedSentence:
    """Encode a sentence that is to be parsed as one of the labels in `roots`.

    Args:
        token_types: The type of each token, numbered from 1.
        terminal_weights: For each token type in order, the weight of each label that it matches.
    """
    vertices = array("i", [tables.first_prefix + root for root in roots])
    weights = array("d", [1.0] * len(vertices))
    offsets = array("i", [0, len(vertices)])
    for weight_by_label in terminal_weights:
        vertices.extend(weight_by_label)
        weights.extend(weight_by_label.values())
        offsets.append(len(vertices))
    scores = array("d", [math.log(weight) if weight else ZERO_WEIGHT_SCORE for weight in weights])
    # On a long sentence, `struct` converts integers several times as fast as `array`.
    terminated_types = array("i", Struct(f"{len(token_types)}i").pack(*token_types))
    terminated_types.append(END_OF_INPUT)
    return EncodedSentence(
        len(token_types),
        roots.start,
        roots.stop,
        terminated_types,
        CsrMultimap(offsets, vertices),
        weights,
        scores,
    )


def make_lookahead_cache(
    tables: KernelTables, sentence: EncodedSentence, *, is_prefix: bool, use_follow_sets: bool
) -> LookaheadCache:
    """Return an empty cache for `sentence`.

    Args:
        is_prefix: Whether any token may follow the last one.
        use_follow_sets: If false, any token may follow any label. FOLLOW sets are also omitted for
            a short sentence of a large grammar, where they cost more time than they save.
    """
    is_short = 4 * sentence.length**3 < len(tables.lookahead_graph.values)
    follow_flag = b"\0" if use_follow_sets and not is_short else b"\1"
    initial_flags = bytearray(tables.first_prefix) + follow_flag * tables.label_count
    row_length = len(initial_flags)
    token_type_count = len(sentence.candidates.offsets) - 1
    row_count = min(token_type_count, 2 + _MAX_CACHE_BYTES // row_length)
    cache = LookaheadCache(
        row_length,
        last_row=row_count - 1,
        flags=initial_flags * row_count,
        row_token_type=make_int_array(row_count, _NO_TOKEN_TYPE),
        initial_flags=initial_flags,
        search_stack=make_int_array(row_length),
    )
    if is_prefix:
        cache.flags[:row_length] = b"\1" * row_length
        cache.row_token_type[END_OF_INPUT] = END_OF_INPUT
    return cache


@jit.helper
def get_row_offset(cache: LookaheadCache, token_type: int) -> int:
    """Return the index in `cache.flags` at which the row of `token_type` starts."""
    return min(token_type, cache.last_row) * cache.row_length


@jit.helper
def load_lookahead(
    tables: KernelTables, sentence: EncodedSentence, cache: LookaheadCache, token_type: int
) -> int:
    """Ensure that the row of `token_type` holds its flags. Return the number of steps taken."""
    row, row_offset = min(token_type, cache.last_row), get_row_offset(cache, token_type)
    if cache.row_token_type[row] == token_type:
        return 0
    step_count = 0
    if cache.row_token_type[row] != _NO_TOKEN_TYPE:
        step_count = cache.row_length
        for vertex in range(cache.row_length):
            cache.flags[row_offset + vertex] = cache.initial_flags[vertex]
    cache.row_token_type[row] = token_type

    candidates, stack_size = sentence.candidates, 0
    for candidate in range(candidates.offsets[token_type], candidates.offsets[token_type + 1]):
        vertex = candidates.values[candidate]
        cache.flags[row_offset + vertex] = 1
        cache.search_stack[stack_size] = vertex
        stack_size += 1
    return step_count + _flag_reachable(tables.lookahead_graph, cache, row_offset, stack_size)


@jit.helper
def _flag_reachable(
    graph: CsrMultimap, cache: LookaheadCache, row_offset: int, stack_size: int
) -> int:
    """Flag the vertices reachable from those on the stack. Return the number of visits."""
    flags, stack, (offsets, successors) = cache.flags, cache.search_stack, graph
    visit_count = 0
    while stack_size:
        stack_size -= 1
        vertex = stack[stack_size]
        visit_count += 1
        for edge in range(offsets[vertex], offsets[vertex + 1]):
            successor = successors[edge]
            if not flags[row_offset + successor]:
                flags[row_offset + successor] = 1
                stack[stack_size] = successor
                stack_size += 1
    return visit_count
