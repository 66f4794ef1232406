"""Formatting of counts, lists and quoted user text in plain-text messages."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from skeleta.text.characters import escape_character, is_character_sequence

ELLIPSIS = "…"
_CHARACTERS_PER_WORD = 5


def format_count(count: int, noun: str, plural: str = "") -> str:
    """Return `count` and the matching form of `noun`: "1 rule", "5,517 rules"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def format_all_count(count: int) -> str:
    """Return "both" for 2, and otherwise "all" followed by `count`."""
    return "both" if count == 2 else f"all {count:,}"


def format_list(items: Iterable[str], conjunction: str = "and", max_count: int = 6) -> str:
    """Return "a, b and c", or "a, b and 7 more" if there are more than `max_count` items."""
    parts = list(items)
    if len(parts) > max_count:
        parts[max_count - 1 :] = [f"{len(parts) - max_count + 1:,} more"]
    if len(parts) < 2:
        return "".join(parts)
    return f"{', '.join(parts[:-1])} {conjunction} {parts[-1]}"


def format_symbol_list(
    symbols: Iterable[object], conjunction: str = "and", max_count: int = 6
) -> str:
    """Return a list as `format_list` does, with each of `symbols` in backticks."""
    return format_list((f"`{symbol}`" for symbol in symbols), conjunction, max_count)


def format_line_numbers(line_numbers: Iterable[int], max_count: int | None = None) -> str:
    """Return "line 4" or "lines 4, 7-12 and 20", with at most `max_count` numbers and ranges."""
    numbers = sorted(set(line_numbers))
    parts = []
    for _, entries in groupby(enumerate(numbers), key=lambda entry: entry[1] - entry[0]):
        run = [str(number) for _, number in entries]
        parts += run if len(run) <= 2 else [f"{run[0]}-{run[-1]}"]
    noun = "line" if len(numbers) == 1 else "lines"
    return f"{noun} {format_list(parts, max_count=max_count or len(parts))}"


def format_sentence(clause: str) -> str:
    """Return `clause` with a capital first letter and a final period."""
    return f"{clause[:1].upper()}{clause[1:]}."


def truncate_end(text: str, max_length: int) -> str:
    """Return `text`, with its end replaced by an ellipsis if it exceeds `max_length`."""
    return text if len(text) <= max_length else text[: max_length - 1] + ELLIPSIS


def truncate_middle(text: str, max_length: int) -> str:
    """Return `text`, with its middle replaced by an ellipsis if it exceeds `max_length`."""
    return text if len(text) <= max_length else "".join(elide_middle(text, max_length))


def elide_middle(items: Sequence[str], max_count: int) -> Sequence[str]:
    """Return at most `max_count` of `items`, with an ellipsis in place of the middle ones."""
    if len(items) <= max_count:
        return items
    head_count = max_count // 2
    tail_count = max_count - head_count - 1
    return [*items[:head_count], ELLIPSIS, *items[len(items) - tail_count :]]


def format_token_span(words: Sequence[str], max_count: int = 8, quote: str = '"') -> str:
    """Return `words` between `quote` characters, shortened to `max_count` by `elide_middle`."""
    if is_character_sequence(words):
        text = "".join(elide_middle(words, max_count * _CHARACTERS_PER_WORD))
        if not text.isprintable():
            text = "".join(escape_character(character, "\\") for character in text)
        return f"{quote}{text}{quote}"
    return f"{quote}{' '.join(elide_middle(words, max_count))}{quote}"


def format_source_text(text: str, max_length: int = 40) -> str:
    """Return `text` in backticks, truncated to `max_length`, with control characters escaped."""
    characters = (
        character if character.isprintable() else repr(character)[1:-1]
        for character in truncate_end(text, max_length)
    )
    return f"`{''.join(characters)}`"
