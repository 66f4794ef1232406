"""The additional `Semantics` of a notation that is the input of an LALR(1) parser generator."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from skeleta.grammar import Grammar
from skeleta.grammar.declarations import PrecedenceLevel
from skeleta.syntax.document import Document
from skeleta.text.edit import Edit
from skeleta.text.span import Span


class GeneratorGrammar(NamedTuple):
    """The rules from which a generator builds its tables.

    `source_rule_indices` has, for each of them, the rule of the document that it comes from.
    `has_same_trees` states that the rules differ from the document's, and that their parse trees
    correspond one to one.
    """

    grammar: Grammar
    source_rule_indices: Sequence[int]
    has_same_trees: bool = False


class ExpectedCount(NamedTuple):
    """A number of conflicts that the text declares, such as `%expect 1`, and its location."""

    conflict_count: int
    span: Span


class ConflictPolicy(NamedTuple):
    """Which conflicts a generator objects to.

    Attributes:
        generator_name: Its name in messages.
        splits_states: Whether it builds LR(1) states, which have fewer reduce/reduce conflicts.
        allows_precedence: Whether the notation has precedence declarations.
        rejects_reduce_reduce: Whether a reduce/reduce conflict prevents building the parser.
        is_glr: Whether the parser follows both actions of a conflict.
    """

    generator_name: str
    expected_shift_reduce: ExpectedCount | None = None
    expected_reduce_reduce: ExpectedCount | None = None
    splits_states: bool = False
    allows_precedence: bool = False
    rejects_reduce_reduce: bool = False
    is_glr: bool = False


class PrecedenceChange(NamedTuple):
    """Additions to the precedence declarations of a text.

    Attributes:
        new_levels: Each level, with the index of the existing level that it is declared before.
        joined_words: For the index of an existing level, the terminals to add to it.
        rule_words: For a rule index, the terminal whose level the rule is given explicitly.
    """

    new_levels: Sequence[tuple[int, PrecedenceLevel]]
    joined_words: Mapping[int, Sequence[str]]
    rule_words: Mapping[int, str]


@runtime_checkable
class ParserGenerator(Protocol):
    def build_generator_grammar(self) -> GeneratorGrammar:
        """Return the rules as the generator expands them. May raise `LimitError`."""

    def find_conflict_policy(self) -> ConflictPolicy | None:
        """Return the policy, or None if the grammar is not known to be used with LALR(1)."""


@runtime_checkable
class PrecedenceEditor(Protocol):
    """The additional `Editor` method of a notation whose policy `allows_precedence`."""

    def compute_precedence_edits(self, change: PrecedenceChange) -> list[Edit]: ...


class TerminalOverlap(NamedTuple):
    """A `text` that two terminals match, and their words and definitions in text order."""

    text: str
    words: tuple[str, str]
    spans: tuple[Span, Span]


@runtime_checkable
class TerminalLexer(Protocol):
    """The additional `Semantics` of a notation that defines its terminals by patterns."""

    def iter_competing_pairs(self, words: Collection[str]) -> Iterator[tuple[str, str]]:
        """Yield the pairs that no rule of the lexer orders, where the parser allows `words`."""

    def iter_empty_terminals(self) -> Iterator[tuple[str, Span]]:
        """Yield a message and a span for each terminal that matches nothing or the empty string."""

    def find_overlap(self, first: str, second: str) -> TerminalOverlap | None: ...


def find_terminal_overlap(document: Document, first: str, second: str) -> TerminalOverlap | None:
    """Return `TerminalLexer.find_overlap`, with spans in the file."""
    assert isinstance(document.semantics, TerminalLexer)
    if (overlap := document.semantics.find_overlap(first, second)) is None:
        return None
    first_span, second_span = map(document.region.to_file_span, overlap.spans)
    return overlap._replace(spans=(first_span, second_span))


def build_generator_grammar(document: Document) -> GeneratorGrammar:
    """Return the rules whose conflicts count: the generator's, or the document's distinct rules."""
    if isinstance(document.semantics, ParserGenerator):
        return document.semantics.build_generator_grammar()
    grammar = document.grammar
    distinct_indices = grammar.distinct_rule_weights
    if len(distinct_indices) == len(grammar.rules):
        return GeneratorGrammar(grammar, range(len(grammar.rules)))
    # A duplicate rule adds no parse tree, so it must not conflict with its first copy.
    rules = tuple(grammar.rules[index] for index in distinct_indices)
    return GeneratorGrammar(Grammar(grammar.start, rules), tuple(distinct_indices))


def find_conflict_policy(document: Document) -> ConflictPolicy | None:
    """Return the policy of the document's generator, with spans in the file, or None."""
    semantics = document.semantics
    if not isinstance(semantics, ParserGenerator) or not (
        policy := semantics.find_conflict_policy()
    ):
        return None
    shift_reduce, reduce_reduce = (
        expected and expected._replace(span=document.region.to_file_span(expected.span))
        for expected in (policy.expected_shift_reduce, policy.expected_reduce_reduce)
    )
    return policy._replace(expected_shift_reduce=shift_reduce, expected_reduce_reduce=reduce_reduce)


def build_precedence_edits(document: Document, change: PrecedenceChange) -> list[Edit]:
    """Return the file edits that declare `change`. The policy must have `allows_precedence`."""
    editor = document.parsed.editor
    assert isinstance(editor, PrecedenceEditor)
    return document.region.encode_edits(editor.compute_precedence_edits(change))
