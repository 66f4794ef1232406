"""Replaces helper nonterminals by named ones, for a notation without operators."""

import re

from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Rhs, Rule, Symbol, Terminal
from skeleta.grammar.analysis.helper_structure import (
    collect_class_ranges,
    find_repeated_item,
    get_rhs_list,
    sort_helpers,
)
from skeleta.grammar.characters import count_characters, iter_characters
from skeleta.grammar.helpers import HelperKind, HelperName, is_helper
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.text.characters import join_words
from skeleta.text.messages import format_source_text

_MAX_CLASS_CHARACTERS = 1_000
_MAX_BASE_LENGTH = 30
_SUFFIX_BY_BOUNDS = {(0, 1): "opt", (0, None): "star", (1, None): "plus"}


def expand_helpers(grammar: Grammar) -> Grammar:
    """Return `grammar` without helpers, and with the same number of trees for each sentence.

    A helper with one rule is inlined. Each other one gets a name such as `Adj_star`. A repetition
    becomes right-recursive, so that a top-down parser terminates on it.

    Raises:
        SkeletaError: A character class is too large to list.
    """
    expansions: dict[Symbol, Rhs] = {}
    used_names = {*grammar.nonterminals, *grammar.undefined_nonterminals}
    last_numbers: dict[str, int] = {}

    def expand_rhs(rhs: Rhs) -> Rhs:
        return tuple([part for symbol in rhs for part in expansions.get(symbol, (symbol,))])

    new_rules = []
    for helper in sort_helpers(grammar):
        rhs_list = _list_plain_alternatives(grammar, helper)
        if len(rhs_list) == 1:
            expansions[helper] = expand_rhs(rhs_list[0])
            continue
        item = find_repeated_item(helper, get_rhs_list(grammar, helper))
        base = _suggest_name(helper, [expand_rhs(rhs) for rhs in ([(item,)] if item else rhs_list)])
        last_numbers[base] = number = last_numbers.get(base, 0) + 1
        name = make_fresh_name(base if number == 1 else f"{base}_{number}", used_names)
        used_names.add(name)
        expansions[helper] = (name,)
        new_rules += [Rule(name, expand_rhs(rhs)) for rhs in rhs_list]
    rules = [Rule(lhs, expand_rhs(rhs)) for lhs, rhs, _ in grammar.rules if not is_helper(lhs)]
    return Grammar(grammar.start, (*rules, *new_rules))


def _list_plain_alternatives(grammar: Grammar, name: HelperName) -> list[Rhs]:
    rhs_list = get_rhs_list(grammar, name)
    if name.kind is HelperKind.REPETITION:
        return [(*rhs[1:], name) if rhs[:1] == (name,) else rhs for rhs in reversed(rhs_list)]
    if name.kind is not HelperKind.CHARACTER_CLASS:
        return rhs_list
    ranges = collect_class_ranges(rhs_list)
    if count_characters(ranges) > _MAX_CLASS_CHARACTERS:
        raise SkeletaError(
            f"cannot express {format_source_text(name)} without character classes: it has"
            f" {count_characters(ranges):,} characters, and the limit is {_MAX_CLASS_CHARACTERS:,}"
        )
    return [(Terminal(character),) for character in iter_characters(ranges)]


def _join_symbols(rhs: Rhs) -> str:
    words = [symbol.word for symbol in rhs if isinstance(symbol, Terminal)]
    return join_words(words) if len(words) == len(rhs) else " ".join(map(str, rhs))


def _suggest_name(helper: HelperName, alternatives: list[Rhs]) -> str:
    """Return a name from the symbols of `alternatives`, which are those of a repetition's item."""
    if helper.kind is HelperKind.CHARACTER_CLASS:
        return "Character"
    texts = (
        "_".join(re.findall(r"[^\W_]+", _join_symbols(rhs[:_MAX_BASE_LENGTH])))
        for rhs in alternatives[:_MAX_BASE_LENGTH]
    )
    base = "_or_".join(filter(None, texts))
    if not base[:1].isalpha() or len(base) > _MAX_BASE_LENGTH:
        base = "Group"
    if helper.kind is not HelperKind.REPETITION:
        return base
    minimum, maximum = helper.bounds
    return f"{base}_{_SUFFIX_BY_BOUNDS.get(helper.bounds) or f'{minimum}_to_{maximum or "any"}'}"
