"""Random grammars with operators, their text in each notation, and their meaning by brute force.

An expression is `("name", name)`, `("text", text)`, `("class", members, is_negated)`,
`("group", alternatives)` or `("repeat", item, minimum, maximum)`.
"""

from collections import Counter
from itertools import product
from pathlib import PurePath

from hypothesis import strategies as st

from skeleta.parsing import parse
from skeleta.syntax import SourceInfo, read_source_file

NAMES = ("root", "x", "y")
ALPHABET = "abc"
MAX_LENGTH = 3
MAX_COUNT = 3
TEXTS = [
    "".join(characters)
    for length in range(MAX_LENGTH + 1)
    for characters in product(ALPHABET, repeat=length)
]
BOUNDS = [(0, 1), (0, None), (1, None), (2, None), (2, 2), (0, 2), (1, 3), (2, 4), (0, 0)]


def read_document(text, extension):
    return read_source_file(text, SourceInfo(PurePath(f"g.{extension}"))).get_document()


def generate_definitions(*, has_characters=True):
    """Generate a mapping from each of `NAMES` to its alternatives."""
    leaves = [
        st.tuples(st.just("name"), st.sampled_from(NAMES)),
        st.tuples(st.just("text"), st.sampled_from(["a", "b", "ab"] if has_characters else "ab")),
    ]
    if has_characters:
        leaves.append(
            st.tuples(st.just("class"), st.sampled_from(["a", "ab", "bc"]), st.booleans())
        )

    def generate_alternatives(items):
        sequences = st.lists(items, max_size=3).map(tuple)
        return st.lists(sequences, min_size=1, max_size=3, unique=True).map(tuple)

    def extend_items(items):
        groups = generate_alternatives(items).filter(lambda item: len(item) > 1 or len(item[0]) > 1)
        bounds = st.sampled_from(BOUNDS if has_characters else BOUNDS[:3])
        return st.one_of(
            st.tuples(st.just("group"), groups),
            st.builds(lambda item, pair: ("repeat", item, *pair), items, bounds),
        )

    items = st.recursive(st.one_of(leaves), extend_items, max_leaves=4)
    return st.fixed_dictionaries(dict.fromkeys(NAMES, generate_alternatives(items)))


def format_gbnf(definitions):
    def format_alternatives(alternatives):
        return " | ".join(" ".join(map(format_item, items)) or '""' for items in alternatives)

    def format_item(item):
        match item:
            case "name", name:
                return name
            case "text", text:
                return f'"{text}"'
            case "class", members, is_negated:
                return f"[{'^' if is_negated else ''}{members}]"
            case "group", alternatives:
                return f"({format_alternatives(alternatives)})"
        _, inner, minimum, maximum = item
        suffixes = {(0, 1): "?", (0, None): "*", (1, None): "+"}
        count = f"{{{minimum},{'' if maximum is None else maximum}}}"
        return format_item(inner) + suffixes.get((minimum, maximum), count)

    return "".join(f"{name} ::= {format_alternatives(definitions[name])}\n" for name in NAMES)


def format_abnf(definitions):
    def format_alternatives(alternatives):
        return " / ".join(" ".join(map(format_item, items)) or '""' for items in alternatives)

    def format_item(item):
        match item:
            case "name", name:
                return name.upper()
            case "text", text:
                return f'"{text.upper()}"'
            case "class", members, is_negated:
                codes = [ord(char) for char in ALPHABET if (char in members) != is_negated]
                # The base keeps the texts of different items different.
                prefix = "%d{}-{}" if is_negated else "%x{:x}-{:x}"
                return prefix.format(codes[0], codes[-1])
            case "group", alternatives:
                return f"({format_alternatives(alternatives)})"
            case "repeat", inner, 0, 1:
                return f"[{format_item(inner)}]"
        _, inner, minimum, maximum = item
        return f"{minimum or ''}*{'' if maximum is None else maximum}({format_item(inner)})"

    return "".join(f"  {name} = {format_alternatives(definitions[name])}\r\n" for name in NAMES)


def count_matches(definitions, name="root"):
    """Map each text of `TEXTS` that `name` matches to its number of matches, up to `MAX_COUNT`."""
    counts = {lhs: Counter() for lhs in definitions}

    def add_counts(counters):
        total = sum(counters, Counter())
        return Counter({text: min(count, MAX_COUNT) for text, count in total.items()})

    def concatenate_counts(first, second):
        return add_counts(
            Counter(
                {
                    left + right: first[left] * second[right]
                    for right in second
                    if len(left + right) <= MAX_LENGTH
                }
            )
            for left in first
        )

    def match_alternatives(alternatives):
        totals = []
        for items in alternatives:
            totals.append(Counter([""]))
            for item in items:
                totals[-1] = concatenate_counts(totals[-1], match_item(item))
        return add_counts(totals)

    def match_item(item):
        match item:
            case "name", referenced_name:
                return counts[referenced_name]
            case "text", text:
                return Counter([text])
            case "class", members, is_negated:
                return Counter(char for char in ALPHABET if (char in members) != is_negated)
            case "group", alternatives:
                return match_alternatives(alternatives)
        _, inner, minimum, maximum = item
        inner_counts, powers = match_item(inner), [Counter([""])]
        for _ in range(MAX_LENGTH + MAX_COUNT if maximum is None else maximum):
            powers.append(concatenate_counts(powers[-1], inner_counts))
        return add_counts(powers[minimum:])

    while True:
        next_counts = {lhs: match_alternatives(definitions[lhs]) for lhs in definitions}
        if next_counts == counts:
            return dict(counts[name])
        counts = next_counts


def count_parses(document):
    """Return what `count_matches` does, with the parser."""
    split_text = document.tokenizer.split_sentence if document.tokenizer.is_raw_text else list
    counts = {text: parse(document.grammar, split_text(text)).count for text in TEXTS}
    return {text: min(count, MAX_COUNT) for text, count in counts.items() if count}
