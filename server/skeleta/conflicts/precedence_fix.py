"""Proposes the precedence declarations that resolve the shift/reduce conflicts of operators."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

from skeleta.budget import CHECK_BUDGET_SECONDS, Budget
from skeleta.conflicts.result import ConflictAction, ConflictKind, ParserConflict
from skeleta.diagnostics import Fix
from skeleta.editing.parser_conflicts import count_document_conflicts
from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Rhs, Terminal
from skeleta.grammar.declarations import Associativity, PrecedenceLevel
from skeleta.grammar.helpers import is_helper
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.refactor.precedence.conventions import (
    BINDER,
    CONVENTIONS,
    UNARY,
    UNKNOWN_INFIX,
    Convention,
    Fixity,
    find_convention,
)
from skeleta.refactor.precedence.spellings import infer_operator_spelling
from skeleta.syntax import Document
from skeleta.syntax.parser_generator import PrecedenceChange, build_precedence_edits
from skeleta.text.edit import Edit
from skeleta.text.messages import format_list


class _Level(NamedTuple):
    """A level, which is ordered by the index of its convention and then by `offset`."""

    convention_index: int
    offset: int
    associativity: Associativity


class PrecedenceProposal:
    """One set of declarations for all `conflicts` of operators and of a dangling `else`.

    Attributes:
        resolved_conflicts: The `id` of each conflict to which the declarations apply.
    """

    def __init__(self, document: Document, conflicts: Iterable[ParserConflict]) -> None:
        assert document.grammar.declarations is not None
        self._document = document
        self._declarations = document.grammar.declarations
        self._declared_words = {word for _, words in self._declarations.levels for word in words}
        self._get_spelling = partial(infer_operator_spelling, document)
        self._vocabulary = {self._get_spelling(word) for (word,) in document.grammar.terminals}
        self._levels: dict[str, _Level] = {}
        self._rule_words: dict[int, str] = {}
        self.resolved_conflicts: set[int] = set()
        candidates = [
            (conflict, level)
            for conflict in conflicts
            if conflict.kind is ConflictKind.SHIFT_REDUCE and conflict.ambiguous is not False
            if (level := self._find_token_level(conflict))
        ]
        for conflict, level in candidates:
            if conflict.token not in self._declared_words:
                self._levels.setdefault(conflict.token, level)
        for conflict, _ in candidates:
            if self._assign_rule_level(conflict):
                self.resolved_conflicts.add(id(conflict))

    def build_fix(self) -> Fix | None:
        """Return the fix, or None if there is nothing to declare."""
        if not self.resolved_conflicts or not self._levels:
            return None
        words_by_level = defaultdict[_Level, list[str]](list)
        for word, level in sorted(self._levels.items(), key=lambda item: item[1]):
            words_by_level[level].append(word)
        descriptions = []
        for level, words in words_by_level.items():
            names = " ".join(self._document.printer.format_symbol(Terminal(word)) for word in words)
            descriptions.append(f"`%{level.associativity} {names}`")
        order = ", from loosest to tightest" if len(descriptions) > 1 else ""
        title = f"Declare precedence{order}: {format_list(descriptions)}"
        return Fix(title, partial(_build_verified_edits, change=self._build_change(words_by_level)))

    def _build_change(self, words_by_level: Mapping[_Level, list[str]]) -> PrecedenceChange:
        """Position each level among the declared ones whose operators have a convention."""
        declared_levels = self._declarations.levels
        convention_indices = {}
        for index, (_, declared) in enumerate(declared_levels):
            conventions = (self._find_convention(Fixity.INFIX, word) for word in declared)
            if convention := next((item for item in conventions if item != UNKNOWN_INFIX), None):
                convention_indices[index] = CONVENTIONS.index(convention)
            elif not set(map(Terminal, declared)) & set(self._document.grammar.terminals):
                convention_indices[index] = CONVENTIONS.index(UNARY)  # Only `%prec` uses it.
        new_levels, joined_words = [], {}
        for level, words in words_by_level.items():
            index = next(
                (
                    key
                    for key, value in convention_indices.items()
                    if value >= level.convention_index
                ),
                len(declared_levels),
            )
            if convention_indices.get(index) == level.convention_index:
                joined_words[index] = words
            else:
                new_levels.append((index, PrecedenceLevel(level.associativity, tuple(words))))
        return PrecedenceChange(new_levels, joined_words, self._rule_words)

    def _find_token_level(self, conflict: ParserConflict) -> _Level | None:
        """Return the level of the lookahead as an `else`, or an infix or postfix operator."""
        token = Terminal(conflict.token)
        reduced_rhs = self._get_rhs(conflict.rules[0].rule_index)
        if not reduced_rhs or isinstance(reduced_rhs[-1], Terminal):
            return None
        for rule in conflict.rules:
            rhs = self._get_rhs(rule.rule_index)
            if rule.action is not ConflictAction.SHIFT:
                continue
            if rhs[: len(reduced_rhs) + 1] == (*reduced_rhs, token) and len(reduced_rhs) > 1:
                return _Level(CONVENTIONS.index(BINDER), 1, Associativity.UNSPECIFIED)
            if isinstance(rhs[0], str) and rhs[1:2] == (token,):
                fixity = Fixity.INFIX if isinstance(rhs[-1], str) else Fixity.POSTFIX
                words = [symbol.word for symbol in rhs if isinstance(symbol, Terminal)]
                convention = self._find_convention(fixity, *words)
                return self._build_level(convention, rule.rule_index)
        return None

    def _assign_rule_level(self, conflict: ParserConflict) -> bool:
        """Give the reduced rule a level if it has none. Return False if it has no operator."""
        rule_index = conflict.rules[0].rule_index
        word, rhs = self._declarations.rule_words[rule_index], self._get_rhs(rule_index)
        words = [symbol.word for symbol in rhs if isinstance(symbol, Terminal)]
        if word is None or not words:
            return word in self._declared_words
        fixity = Fixity.INFIX if isinstance(rhs[0], str) else Fixity.PREFIX
        convention = self._find_convention(fixity, *words, symbol_count=len(rhs) - 1)
        level = self._build_level(convention, rule_index)
        is_implicit = word == words[-1]
        if word in self._declared_words or (word in self._levels and fixity is Fixity.INFIX):
            return True
        is_shared = self._levels.get(word, level) != level
        if is_implicit and (is_shared or (convention is BINDER and not word.isidentifier())):
            if rule_index not in self._rule_words:
                self._rule_words[rule_index] = self._name_level(word, level)
            word = self._rule_words[rule_index]
        self._levels.setdefault(word, level)
        return True

    def _name_level(self, word: str, level: _Level) -> str:
        """Return the name of a new token that only `%prec` uses."""
        for name in self._rule_words.values():
            if self._levels[name] == level:
                return name
        if level.convention_index == CONVENTIONS.index(BINDER):
            name = "THEN"
        else:
            name = "UMINUS" if self._get_spelling(word) in ("-", "minus") else "UNARY"
        grammar = self._document.grammar
        used_names = {*grammar.nonterminals, *self._declared_words, *self._levels}
        return make_fresh_name(name, used_names | {word for (word,) in grammar.terminals})

    def _build_level(self, convention: Convention, rule_index: int) -> _Level:
        associativity = Associativity.UNSPECIFIED
        if convention.fixity is Fixity.INFIX:
            associativity = Associativity(convention.associativity or "left")
        offset = rule_index if convention is UNKNOWN_INFIX else 0
        return _Level(CONVENTIONS.index(convention), offset, associativity)

    def _find_convention(self, fixity: Fixity, *words: str, symbol_count: int = 1) -> Convention:
        spellings = tuple(map(self._get_spelling, words))
        return find_convention(fixity, spellings, symbol_count, self._vocabulary)

    def _get_rhs(self, rule_index: int) -> Rhs:
        rhs = self._document.grammar.rules[rule_index].rhs
        return tuple(symbol for symbol in rhs if not is_helper(symbol))


def _build_verified_edits(document: Document, change: PrecedenceChange) -> list[Edit]:
    """Return the edits for `change`, if they keep the rules and reduce the number of conflicts."""
    edits = build_precedence_edits(document, change)
    edited = document.reparse(edits)
    budget = Budget(4 * CHECK_BUDGET_SECONDS)
    old_count, new_count = (
        sum(count_document_conflicts(item, budget)) for item in (document, edited)
    )
    if edited.errors or edited.grammar.rules != document.grammar.rules or new_count >= old_count:
        raise UnsupportedEditError("the precedence declarations would not resolve the conflict")
    return edits
