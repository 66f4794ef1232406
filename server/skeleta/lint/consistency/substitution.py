"""Show that two symbols are interchangeable, with two sentences that differ in one phrase."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from skeleta.ambiguity.reduced_grammar import ReducedGrammar
from skeleta.budget import Budget
from skeleta.generation.enumeration import WordSequence, iter_shortest_sentences
from skeleta.grammar import Grammar, Rhs, Symbol, Terminal
from skeleta.lr.indexed_grammar import START_RULE
from skeleta.parsing import parse

_MAX_SENTENCE_LENGTH = 60
_MAX_CANDIDATE_PHRASES = 12


class SentencePair(NamedTuple):
    """Two sentences of a grammar. They are equal if no phrase tells the two symbols apart."""

    original: WordSequence
    substituted: WordSequence


class SentenceBuilder:
    """Builds short sentences around given rules of `grammar`.

    Raises:
        OutOfBudgetError: `budget` expired, during construction or in any method.
    """

    def __init__(self, grammar: Grammar, budget: Budget) -> None:
        self._grammar = grammar
        self._budget = budget
        self._indexed = ReducedGrammar(grammar, budget)
        self._symbol_ids = {symbol: index for index, symbol in enumerate(self._indexed.symbols)}

    def measure_rule(self, rule_index: int) -> int | None:
        """Return the length of a shortest sentence that uses a rule, or None if there is none."""
        lhs, rhs, _ = self._grammar.rules[rule_index]
        if not all(symbol in self._symbol_ids for symbol in (lhs, *rhs)):
            return None
        context = self._indexed.shortest_contexts[self._symbol_ids[lhs]]
        rhs_ids = [self._symbol_ids[symbol] for symbol in rhs]
        return context.length + self._indexed.compute_min_length(rhs_ids)

    def build_pair(
        self, lhs: str, rhs: Rhs, substituted_rhs: Rhs, contrast_rhs: Rhs, extended: Grammar
    ) -> SentencePair | None:
        """Return a sentence in which `lhs` derives `rhs`, and the same with `substituted_rhs`.

        Args:
            contrast_rhs: For each symbol of `rhs`, a symbol that its phrase should not belong to.
            extended: The grammar, with rules for any new symbols in the right-hand sides.

        Returns:
            None if a sentence would be too long, or if the parser rejects one.
        """
        if (context := self._build_context(lhs)) is None:
            return None
        original, substituted = list(context[0]), list(context[0])
        for symbol, substitute, contrast in zip(rhs, substituted_rhs, contrast_rhs, strict=True):
            phrase = substitute_phrase = self._find_phrase(extended, symbol, contrast)
            if substitute != symbol:
                substitute_phrase = self._find_phrase(extended, substitute, symbol)
            if phrase is None or substitute_phrase is None:
                return None
            original += phrase
            substituted += substitute_phrase
        pair = SentencePair((*original, *context[1]), (*substituted, *context[1]))
        are_sentences = all(
            parse(self._grammar, words, None, self._budget).accepted for words in pair
        )
        return pair if are_sentences else None

    def _build_context(self, name: str) -> tuple[Sequence[str], Sequence[str]] | None:
        """Return the words before and after `name` in a shortest sentence, unless that is long."""
        indexed = self._indexed
        if name not in self._symbol_ids:
            return None
        context = indexed.shortest_contexts[self._symbol_ids[name]]
        if context.length > _MAX_SENTENCE_LENGTH:
            return None
        prefix: list[str] = []
        suffix: list[str] = []
        while context.rule != START_RULE:
            phrases = [
                self._find_phrase(self._grammar, indexed.symbols[symbol]) or ()
                for position, symbol in enumerate(indexed.rhs[context.rule])
                if position != context.position
            ]
            prefix[:0] = [word for phrase in phrases[: context.position] for word in phrase]
            suffix += [word for phrase in phrases[context.position :] for word in phrase]
            context = indexed.shortest_contexts[indexed.lhs[context.rule]]
        return prefix, suffix

    def _find_phrase(
        self, grammar: Grammar, symbol: Symbol, contrast: Symbol | None = None
    ) -> WordSequence | None:
        """Return a short string that `symbol` derives and, if possible, `contrast` does not."""
        if isinstance(symbol, Terminal):
            return (symbol.word,)
        phrases = iter_shortest_sentences(
            grammar, symbol, self._budget, max_length=_MAX_SENTENCE_LENGTH
        )
        shortest_phrase = next(phrases, None)
        if shortest_phrase is None or contrast == symbol or not isinstance(contrast, str):
            return shortest_phrase
        for phrase in (shortest_phrase, *islice(phrases, _MAX_CANDIDATE_PHRASES)):
            if not parse(grammar, phrase, contrast, self._budget).accepted:
                return phrase
        return shortest_phrase
