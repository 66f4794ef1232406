"""What a notation implements to read its text, and to write a whole grammar."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, runtime_checkable

from skeleta.corpus.sentences import SentenceTokenizer
from skeleta.diagnostics import Diagnostic, RuleInfo
from skeleta.grammar import Grammar, Terminal, Tree
from skeleta.syntax.protocol.completion import CompletionContext, Snippet
from skeleta.syntax.protocol.editor import Editor, Printer
from skeleta.syntax.protocol.host import SourceInfo
from skeleta.syntax.source_map import SourceMap
from skeleta.text.span import Position

type Precision = Literal["exact", "token_level", "superset"]


class Semantics(Protocol):
    """How the context-free grammar relates to the meaning of the text."""

    @property
    def precision(self) -> Precision:
        """Whether the grammar's language is exact, exact over opaque tokens, or a superset."""

    @property
    def allows_weights(self) -> bool: ...

    @property
    def has_relative_weights(self) -> bool:
        """Whether each written weight is a share of the total for its left-hand side."""

    def is_protected(self, rule_index: int) -> bool:
        """Return whether an edit must not replace the rule, as when it has a semantic action."""

    def is_name_significant(self, name: str) -> bool:
        """Return whether code outside the grammar may refer to the nonterminal `name`."""

    def get_node_kind(self, name: str) -> str:
        """Return how the notation's own tool builds the tree nodes of the nonterminal `name`.

        The result is empty for an ordinary node. Nonterminals of different kinds must not merge.
        """

    def resolves_ambiguity(self, first: Tree, second: Tree) -> bool:
        """Return whether a declaration, such as a precedence, selects one of the two trees."""


class InputToken(NamedTuple):
    """A token of a sentence, with its character offsets."""

    word: str
    start: int
    end: int


class Tokenizer(SentenceTokenizer, Protocol):
    """Also locates tokens. A token whose text is not its terminal's word is a `Lexeme`."""

    def iter_tokens(self, text: str, start: int = 0) -> Iterator[InputToken]:
        """Yield the tokens of `text` from the offset `start`."""


class ParsedGrammar(Protocol):
    """One version of a region's text. Only `grammar` needs to be computed eagerly."""

    @property
    def text(self) -> str: ...

    @property
    def lines(self) -> Sequence[str]: ...

    @property
    def grammar(self) -> Grammar: ...

    @property
    def unsupported_notation(self) -> str | None:
        """The name of the notation that the text is in, if skeleta cannot read that notation."""

    @property
    def names_in_invalid_statements(self) -> frozenset[str]:
        """The names in the statements that have a syntax error."""

    @property
    def assumptions(self) -> tuple[str, ...]:
        """One clause for each reading of the text that is a guess."""

    @property
    def load_error(self) -> str | None:
        """Why the notation's reference implementation would refuse the file, if it would."""

    @property
    def source_map(self) -> SourceMap: ...

    @property
    def semantics(self) -> Semantics: ...

    @property
    def printer(self) -> Printer: ...

    @property
    def tokenizer(self) -> Tokenizer: ...

    @property
    def editor(self) -> Editor: ...

    def compute_diagnostics(self, code: str) -> Sequence[Diagnostic]:
        """Return the diagnostics with `code`, which is `syntax` or one of `Notation.rules`.

        A fix whose `change` is a function receives this `ParsedGrammar`, not a `Document`.
        """

    def get_completion_context(self, position: Position) -> CompletionContext | None:
        """Return what can be typed at `position`, which is not in a comment."""

    def is_rule_prefix(self, text: str) -> bool:
        """Return whether `text` starts like a rule, as a rule that is commented out does."""


@runtime_checkable
class ImportingGrammar(Protocol):
    """A `ParsedGrammar` that can import definitions from other files."""

    @property
    def imported_texts(self) -> Mapping[Path, str | None]:
        """The text of each direct or indirect import by resolved path. None if it is missing."""


class TokenExpansion(NamedTuple):
    """A grammar whose terminals are text, and a clause for each way in which it is inexact."""

    grammar: Grammar
    notes: list[str]


@runtime_checkable
class PatternGrammar(Protocol):
    """A `ParsedGrammar` whose terminals are tokens that patterns define."""

    @property
    def terminal_patterns(self) -> Mapping[Terminal, str]:
        """The regular expression of each terminal that has one."""

    def expand_tokens(self, grammar: Grammar) -> TokenExpansion:
        """Return `grammar`, which has this text's terminals, with rules for their patterns."""


class Notation(Protocol):
    """A grammar syntax. Each sub-package of `notations` exports one as `NOTATION`. Picklable."""

    @property
    def name(self) -> str: ...

    @property
    def extensions(self) -> tuple[str, ...]: ...

    @property
    def language_ids(self) -> tuple[str, ...]:
        """LSP language identifiers. The first is also the language of Markdown code blocks."""

    @property
    def rules(self) -> tuple[RuleInfo, ...]:
        """The diagnostic codes that only this notation reports."""

    @property
    def snippets(self) -> tuple[Snippet, ...]: ...

    @property
    def trigger_characters(self) -> tuple[str, ...]:
        """The characters after which an editor requests completions."""

    @property
    def exporter(self) -> Exporter | None:
        """The writer of this notation, if grammars can be converted to it."""

    def score_text(self, text: str) -> float:
        """Return the confidence, that `text` is in this notation.

        It is from 0 to 1, or higher for a construct that identifies the notation.
        """

    def parse_text(
        self, text: str, info: SourceInfo, previous: ParsedGrammar | None
    ) -> ParsedGrammar:
        """Parse `text`. Invalid input gives diagnostics, and raises only past a limit.

        `previous` is this notation's result for an earlier version with the same `info`. It must
        remain valid, and the result must not depend on it.
        """


class Exporter(Protocol):
    """Writes grammars in a notation's canonical form."""

    def write_grammar(self, grammar: Grammar) -> str: ...

    def convert_text(self, parsed: ParsedGrammar, weights: Mapping[int, Fraction | None]) -> str:
        """Return the grammar of `parsed` with `weights` by rule index, and its comments if any."""

    def compute_renames(self, grammar: Grammar) -> dict[str, str]:
        """Return the replacement for each nonterminal name that the notation cannot spell."""

    def collect_warnings(self, grammar: Grammar) -> list[str]:
        """Return a message for each way in which the written grammar differs from `grammar`."""
