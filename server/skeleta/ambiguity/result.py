"""The result types of the ambiguity search."""

from dataclasses import dataclass
from enum import StrEnum

from skeleta.ambiguity.rule_difference import find_differing_rules
from skeleta.grammar import Tree
from skeleta.text.characters import is_character_sequence
from skeleta.text.messages import format_count


class AmbiguityVerdict(StrEnum):
    AMBIGUOUS = "ambiguous"
    UNAMBIGUOUS = "unambiguous"
    UNDECIDED = "undecided"


class AmbiguityKind(StrEnum):
    """The common patterns of ambiguity. `ALTERNATIVES` and `BOUNDARY` cover all other cases."""

    ASSOCIATIVITY = "associativity"
    PRECEDENCE = "operator precedence"
    DANGLING_ELSE = "dangling else"
    ATTACHMENT = "attachment"
    OPTIONALS = "overlapping optionals"
    PRETERMINALS = "one word in two categories"
    LABELS = "trees that differ only in labels"
    CYCLE = "cycle"
    ALTERNATIVES = "overlapping alternatives"
    BOUNDARY = "unclear boundary"


@dataclass(frozen=True)
class ReadableWitness:
    """A witness for people, which need not be the shortest.

    Attributes:
        words: A sentence of the grammar.
        display_words: `words`, with the token's name for each word that only spells a token.
        is_example: Whether `words` is one of the author's examples.
        explanation: The description of the cause, in terms of `display_words`.
        trees: Two trees of the part of `display_words` on which the parses differ.
    """

    words: tuple[str, ...]
    display_words: tuple[str, ...]
    is_example: bool
    explanation: str
    trees: tuple[Tree, Tree]


@dataclass(frozen=True)
class AmbiguityCause:
    """Two rules of one nonterminal that derive the same string, or one rule that does so twice.

    Attributes:
        kind: The pattern of the ambiguity.
        explanation: A description that names the rules or symbols involved.
        key: The text of an `accept` comment for this cause. It is independent of the rule order.
        rule_indices: The competing rules, or all operator rules of the nonterminal.
        trees: Two parse trees of the shortest such string found. They differ at their roots,
            or in how they match an operator of the root's rule.
        derivations: The subtrees that differ at their roots, with the nodes of helpers.
        witness: A sentence that contains the string.
        sentence_trees: The two parse trees of `witness`, in the order of `trees`, with helpers.
        readable: The witness to show to people, or None if that is `witness`.
    """

    kind: AmbiguityKind
    explanation: str
    key: str
    rule_indices: tuple[int, ...]
    trees: tuple[Tree, Tree]
    derivations: tuple[Tree, Tree]
    witness: tuple[str, ...]
    sentence_trees: tuple[Tree, Tree]
    readable: ReadableWitness | None = None

    @property
    def display(self) -> ReadableWitness:
        """The witness to show to people."""
        return self.readable or ReadableWitness(
            self.witness, self.witness, False, self.explanation, self.trees
        )

    @property
    def differing_rule_indices(self) -> list[int]:
        """The rules that only one of the two `trees` uses at some span, in ascending order."""
        first_only, second_only = find_differing_rules(*self.derivations)
        return sorted({*first_only, *second_only})

    @property
    def nonterminal(self) -> str:
        """The root label of both `trees`."""
        return self.trees[0].label

    @property
    def tokens(self) -> list[str]:
        """The yield of both `trees`."""
        return self.trees[0].words()

    @property
    def group(self) -> tuple[str, AmbiguityKind]:
        """The nonterminal and the kind, which similar causes have in common."""
        return self.nonterminal, self.kind


@dataclass(frozen=True)
class AmbiguityResult:
    """The outcome of an ambiguity search: a witness, a proof, or neither.

    Attributes:
        verdict: `"ambiguous"`, `"unambiguous"` or `"undecided"`.
        witness: The shortest sentence found that has two parse trees, or None.
        trees: Two parse trees of `witness`.
        shortest: Whether it is proved that no witness is shorter.
        checked_length: No sentence of up to this many tokens has two parse trees. It is None after
            a proof, and if not even the empty sentence was checked.
        proof: The method that proved the grammar unambiguous, or None.
        causes: The causes of ambiguity, ordered by the length of their witnesses.
        reason: The defect of the grammar that makes the verdict `"undecided"` with any budget: a
            reachable undefined nonterminal, or an empty language. None in all other cases.
        over_tokens: Whether the verdict is about sequences of opaque tokens, as in Lark and Bison.
            A lexer can then hide an ambiguity or add one.
    """

    verdict: AmbiguityVerdict
    witness: tuple[str, ...] | None = None
    trees: tuple[Tree, ...] = ()
    shortest: bool = False
    checked_length: int | None = None
    proof: str | None = None
    causes: tuple[AmbiguityCause, ...] = ()
    reason: str | None = None
    over_tokens: bool = False

    @property
    def token_noun(self) -> str:
        """The unit of the length of `witness`."""
        return "character" if is_character_sequence(self.witness or ()) else "word"

    @property
    def summary(self) -> str:
        """The result as one line of text."""
        return self._describe_verdict() + (", over token sequences" if self.over_tokens else "")

    def _describe_verdict(self) -> str:
        if self.witness is not None:
            cause_count = format_count(len(self.causes), "cause")
            noun = "shortest witness" if self.shortest else "witness"
            word_count = format_count(len(self.witness), self.token_noun)
            return f"ambiguous: {cause_count} found, {noun} of {word_count}"
        if self.proof:
            return f"unambiguous: proved by {self.proof}"
        if self.reason:
            return f"ambiguity undecided: {self.reason}"
        if self.checked_length is None:
            return "ambiguity undecided"
        return f"ambiguity undecided: none up to length {self.checked_length:,}"
