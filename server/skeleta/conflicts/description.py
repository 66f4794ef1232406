"""Describes the rules and examples of conflicts in a document's notation."""

from collections.abc import Iterable, Sequence
from functools import cache

from skeleta.conflicts.result import (
    END_OF_INPUT,
    ConflictAction,
    ConflictKind,
    ConflictRule,
    ParserConflict,
)
from skeleta.diagnostics import CaptionedTree
from skeleta.grammar import Terminal
from skeleta.grammar.helpers import is_helper, splice_helpers
from skeleta.lr.examples import Example
from skeleta.lr.indexed_grammar import END_MARKER, START_RULE
from skeleta.lr.tables import LalrTables
from skeleta.syntax import Document
from skeleta.text.messages import elide_middle, format_list

_DOT = "•"
_MAX_WORDS_PER_SIDE = 20


class ConflictDescriber:
    """Converts the integers of `tables`, whose rule i comes from `source_rule_indices[i]`."""

    def __init__(
        self, document: Document, tables: LalrTables, source_rule_indices: Sequence[int]
    ) -> None:
        self._document = document
        self._tables = tables
        self._source_rule_indices = source_rule_indices
        self.describe_rule = cache(self._describe_rule)

    def describe_token(self, terminal: int) -> str:
        return END_OF_INPUT if terminal == END_MARKER else self._tables.get_word(terminal)

    def format_sentence(self, examples: Sequence[Example]) -> str | None:
        """Return the first of `examples` as `parse` takes it."""
        return self._document.tokenizer.join_tokens(examples[0].words) if examples else None

    def _describe_rule(self, rule: int, dot: int, action: ConflictAction) -> ConflictRule:
        document, grammar = self._document, self._tables.grammar.grammar
        if rule == START_RULE:
            rule_index = document.grammar.rule_indices_by_lhs[grammar.start][0]
            text, item = f"{grammar.start} {END_OF_INPUT}", f"{grammar.start} {_DOT} {END_OF_INPUT}"
        else:
            index = self._tables.grammar.source_rule_indices[rule]
            rule_index, production = self._source_rule_indices[index], grammar.rules[index]
            production = production._replace(lhs=str(production.lhs))  # Spells out a helper.
            dotted_rhs = (*production.rhs[:dot], _DOT, *production.rhs[dot:])
            text = document.printer.format_rule(production)
            item = document.printer.format_rule(production._replace(rhs=dotted_rhs))
        line = document.get_rule_origin(rule_index).body.line + 1
        return ConflictRule(text, line, action, item, rule_index)


def group_conflicts(conflicts: Iterable[ParserConflict]) -> list[list[ParserConflict]]:
    """Group the conflicts that differ only in their states, tokens and shifted rules.

    The groups are in the order of their lines. Each starts with its most informative conflict.
    Conflicts that are proved unambiguous form groups of their own.
    """
    groups: dict[object, list[ParserConflict]] = {}
    for conflict in conflicts:
        rules = [rule for rule in conflict.rules if rule.action is not ConflictAction.SHIFT]
        indices = tuple(rule.rule_index for rule in rules)
        groups.setdefault((conflict.kind, indices, conflict.ambiguous is False), []).append(
            conflict
        )
    for group in groups.values():
        group.sort(key=_rank_conflict)
    return sorted(groups.values(), key=lambda group: get_primary_rule(group[0]).line)


def _rank_conflict(conflict: ParserConflict) -> tuple[bool, bool, int]:
    length = len(conflict.sentences[0].words) if conflict.sentences else 0
    return not conflict.ambiguous, not conflict.sentences, length


def get_primary_rule(conflict: ParserConflict) -> ConflictRule:
    """Return the rule on which `conflict` is reported: the one that a generator would not use."""
    return conflict.rules[0 if conflict.kind is ConflictKind.SHIFT_REDUCE else -1]


def format_tokens(document: Document, group: Sequence[ParserConflict]) -> str:
    """Return the lookahead tokens of `group` as a list for a message."""
    return format_list(
        "the end of the input"
        if token == END_OF_INPUT
        else f"`{document.printer.format_symbol(Terminal(token))}`"
        for token in dict.fromkeys(conflict.token for conflict in group)
    )


def format_example(document: Document, example: Example) -> str:
    """Return the sentence on one line, with `•` at the conflict."""
    sides = example.words[: example.position], example.words[example.position :]
    before, after = (
        document.tokenizer.join_tokens(elide_middle(words, _MAX_WORDS_PER_SIDE)) for words in sides
    )
    return f"{before} {_DOT} {after}".strip(" ").replace("\n", "\\n").replace("\r", "\\r")


def format_verdict(conflict: ParserConflict) -> str:
    """Return whether `conflict` is an ambiguity, as a phrase."""
    if conflict.ambiguous is None:
        return "not decided whether it is a real ambiguity"
    if conflict.ambiguous:
        return "a real ambiguity: the example has two parse trees"
    if (
        conflict.kind is ConflictKind.REDUCE_REDUCE
        and conflict.rules[0].rule == conflict.rules[1].rule
    ):
        return "not an ambiguity: the rule is repeated, and both copies give the same tree"
    return "not an ambiguity: the parser only needs more lookahead or context"


def list_choices(conflict: ParserConflict) -> tuple[str, str]:
    """Return a description of the action of the first and of the second sentence or tree."""
    first, last = conflict.rules[0], conflict.rules[-1]
    if conflict.kind is ConflictKind.SHIFT_REDUCE:
        return "reduce", "shift"
    return f"{first.action} `{first.rule}`", f"{last.action} `{last.rule}`"


def build_captioned_trees(conflict: ParserConflict) -> list[CaptionedTree]:
    """Return the subtrees in which the two trees of `conflict` differ, with their actions."""
    if not conflict.trees:
        return []
    first, second = conflict.trees
    while first.rule_index == second.rule_index:
        pairs = zip(first.children, second.children, strict=True)
        differing = [(left, right) for left, right in pairs if left != right]
        if len(differing) != 1:
            break
        ((left, right),) = differing
        if isinstance(left, str) or isinstance(right, str) or is_helper(left.label):
            break
        first, second = left, right
    return [
        CaptionedTree(f"Tree {number}: {choice.replace('`', '')}", splice_helpers(tree))
        for number, choice, tree in zip(
            (1, 2), list_choices(conflict), (first, second), strict=True
        )
    ]
