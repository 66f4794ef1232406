"""The result of a comparison, and its report."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from skeleta.corpus.sentences import format_inline_sentence, join_sentence
from skeleta.grammar import Rule, Tree
from skeleta.syntax import Document
from skeleta.text.messages import format_count, format_symbol_list

_MAX_PRINTED_NODES = 1_000
"""A skeleton with more nodes than this is described by its size."""

_DECIMAL_CONTEXT = Context(prec=15, Emin=MIN_EMIN, Emax=MAX_EMAX)

_DEFAULT_NAMES = ("the first grammar", "the second grammar")

_MAX_PRINTED_RULES = 3

_BUDGET_EXPLANATION = "The search ran out of time or memory."


class ComparisonVerdict(StrEnum):
    SAME = "same"
    DIFFERENT = "different"
    UNDECIDED = "undecided"


class DifferenceWitness(NamedTuple):
    """A skeleton on which two grammars differ. Either `only_in` or `probabilities` is set.

    Attributes:
        skeleton: The skeleton, or None if it is too large to build.
        size: Its number of nodes and leaves.
        only_in: The index, 0 or 1, of the only grammar that has it.
        probabilities: Its probability in each grammar.
    """

    skeleton: Tree | None
    size: int
    only_in: int | None = None
    probabilities: tuple[Fraction, Fraction] | None = None

    @property
    def sentence(self) -> str | None:
        """The yield of `skeleton`, quoted as `skeleta parse` reads it."""
        return join_sentence(self.skeleton.words()) if self.skeleton else None

    def __str__(self) -> str:
        if self.size <= _MAX_PRINTED_NODES:
            return str(self.skeleton)
        return f"a skeleton of {_DECIMAL_CONTEXT.create_decimal(self.size):,} nodes"


class ExclusiveTree(NamedTuple):
    """A parse tree of one grammar, whose sentence or skeleton the other grammar lacks.

    Attributes:
        tree: The tree, with its grammar's labels.
        rules: The rules of the tree that have no counterpart in the other grammar, by index.
    """

    tree: Tree
    rules: Mapping[int, Rule]

    @property
    def sentence(self) -> str:
        """The yield of `tree`, quoted as `skeleta parse` reads it."""
        return join_sentence(self.tree.words())


class LanguageComparison(NamedTuple):
    """How two sets of sentences compare. Without a `proof` or a `witness`, it is undecided.

    Attributes:
        proof: The reason why the sets are equal.
        witness: The skeleton of a sentence that only one grammar has.
        checked_length: The sets agree on all sentences up to this length. -1 if none was checked.
        depends_on_undefined: The sets are equal only while undefined nonterminals derive nothing.
    """

    proof: str | None = None
    witness: DifferenceWitness | None = None
    checked_length: int = -1
    depends_on_undefined: bool = False

    @property
    def verdict(self) -> ComparisonVerdict:
        if self.proof:
            return ComparisonVerdict.SAME
        return ComparisonVerdict.DIFFERENT if self.witness else ComparisonVerdict.UNDECIDED


class InputProfile(NamedTuple):
    """The properties of one grammar that limit what a comparison proves.

    Attributes:
        undefined_nonterminals: The nonterminals without rules that the start symbol reaches.
        has_productive_start: Whether the rules of the start symbol derive a skeleton.
        has_weights: Whether at least one rule has a weight.
        unweighted_rule_lhs: The left-hand side of each rule without a weight.
        has_precedence: Whether it has precedence declarations, which a comparison ignores.
    """

    undefined_nonterminals: tuple[str, ...]
    has_undefined_start: bool
    has_productive_start: bool
    has_weights: bool
    unweighted_rule_lhs: tuple[str, ...]
    has_precedence: bool


class Comparison(NamedTuple):
    """The verdicts on two grammars, and their evidence.

    Attributes:
        structure: Whether they have the same skeletons.
        probabilities: Whether each skeleton has the same probability in both. It is None if a
            grammar has no weight, and otherwise `undecided` if a rule has none.
        language: The evidence for the verdict in `sentences`.
        profiles: The undefined nonterminals and missing weights of each grammar.
        structure_witness: A smallest skeleton that only one grammar has.
        probability_witness: A smallest skeleton whose probability differs.
        exclusive_sentences: For each grammar, the trees of a few sentences that only it accepts.
        exclusive_skeletons: For each grammar, a smallest tree whose skeleton only it has, or None.
        probability_tree: A parse tree with the skeleton of `probability_witness`.

    Example:
        >>> import skeleta
        >>> comparison = skeleta.compare("S -> 'a' S | 'a'", "S -> S 'a' | 'a'")
        >>> print(comparison.structure, comparison.sentences)
        different same
    """

    structure: ComparisonVerdict
    probabilities: ComparisonVerdict | None
    language: LanguageComparison
    profiles: tuple[InputProfile, InputProfile]
    structure_witness: DifferenceWitness | None = None
    probability_witness: DifferenceWitness | None = None
    exclusive_sentences: tuple[Sequence[ExclusiveTree], Sequence[ExclusiveTree]] = (), ()
    exclusive_skeletons: tuple[ExclusiveTree | None, ExclusiveTree | None] = None, None
    probability_tree: Tree | None = None

    @property
    def only_in_first(self) -> list[str]:
        """Up to five short sentences that only the first grammar accepts."""
        return [tree.sentence for tree in self.exclusive_sentences[0]]

    @property
    def only_in_second(self) -> list[str]:
        """Up to five short sentences that only the second grammar accepts."""
        return [tree.sentence for tree in self.exclusive_sentences[1]]

    @property
    def sentences(self) -> ComparisonVerdict:
        """Whether the grammars have the same sentences."""
        return self.language.verdict

    @property
    def witness(self) -> DifferenceWitness | None:
        """The strongest evidence: a sentence, or else a skeleton, or else a probability."""
        return self.language.witness or self.structure_witness or self.probability_witness

    @property
    def verdict(self) -> ComparisonVerdict:
        """`different` if any verdict is, otherwise `undecided` if any is, and otherwise `same`.

        It is never `same` if only one grammar has weights, since the other may have lost them.
        """
        verdicts = {self.structure, self.sentences, self.probabilities}
        if ComparisonVerdict.DIFFERENT in verdicts:
            return ComparisonVerdict.DIFFERENT
        first, second = self.profiles
        if ComparisonVerdict.UNDECIDED in verdicts or first.has_weights != second.has_weights:
            return ComparisonVerdict.UNDECIDED
        return ComparisonVerdict.SAME

    def format_report(
        self,
        names: Sequence[str] = _DEFAULT_NAMES,
        documents: Sequence[Document] | None = None,
        only: str | None = None,
    ) -> list[str]:
        """Return the lines of the report.

        Args:
            names: What to call the two grammars.
            documents: Their documents, for the notation and the line number of each rule.
            only: `structure`, `sentences` or `probabilities`, to omit the other two verdicts.
        """
        sources = list(map(_Source, names, documents or (None, None), strict=True))
        summaries, lines = self.format_summaries(names), []
        if only in (None, "structure"):
            lines += [summaries[0], *self._iter_skeleton_lines(sources, is_alone=bool(only))]
        if only in (None, "sentences"):
            lines += [summaries[1], *self._iter_sentence_lines(sources)]
        if only in (None, "probabilities") and self.probabilities:
            lines.append(summaries[2])
            if self.probability_witness:
                lines.append(f"  {self.format_probability_tree()}")
        return lines + self.format_notes(names)

    def format_summaries(self, names: Sequence[str] = _DEFAULT_NAMES) -> list[str]:
        """Return one line on the structure, one on the sentences, and one on any probabilities."""
        summaries = [self._format_structure(), self._format_sentences()]
        return [*summaries, self._format_probabilities(names)] if self.probabilities else summaries

    def format_probability_tree(self) -> str:
        """Return the tree whose probability differs, or its size if it is too large to print."""
        tree = self.probability_tree
        return _format_tree(tree) if tree else str(self.probability_witness)

    def format_notes(self, names: Sequence[str] = _DEFAULT_NAMES) -> list[str]:
        """Return a sentence for each defect of an input that limits what the verdicts mean."""
        notes = (
            note
            for profile, name in zip(self.profiles, names, strict=True)
            for note in self._iter_profile_notes(profile, name)
        )
        return list(dict.fromkeys(notes))

    def _iter_profile_notes(self, profile: InputProfile, name: str) -> Iterator[str]:
        if undefined_names := profile.undefined_nonterminals:
            verb = "is" if len(undefined_names) == 1 else "are"
            yield (
                f"In {name}, {format_symbol_list(undefined_names)} {verb} undefined. "
                "An undefined nonterminal is compared by its name, and derives no sentence."
            )
        if profile.has_precedence:
            yield "Only the rules are compared, without the precedence declarations."
        if not profile.has_productive_start and not profile.has_undefined_start:
            yield f"In {name}, the start symbol derives no sentence."
        has_any_weights = any(other.has_weights for other in self.profiles)
        if not has_any_weights or not (lhs_names := profile.unweighted_rule_lhs):
            return
        if profile.has_weights:
            verb = "has" if len(lhs_names) == 1 else "have"
            yield (
                f"In {name}, {format_count(len(lhs_names), 'rule')} of "
                f"{format_symbol_list(dict.fromkeys(lhs_names))} {verb} no probability."
            )
        else:
            yield f"In {name}, no rule has a probability, so probabilities are not compared."

    def _iter_skeleton_lines(self, sources: Sequence[_Source], *, is_alone: bool) -> Iterator[str]:
        """Unless `is_alone`, omit a grammar for which the sentences already show such a tree."""
        witness = self.structure_witness
        for index, source in enumerate(sources):
            if self.exclusive_sentences[index] and not is_alone:
                continue
            if exclusive := self.exclusive_skeletons[index]:
                yield f"  Only {source.name} has a tree of this shape:"
                yield f"    {_format_tree(exclusive.tree)}"
                yield from source.iter_rule_lines(exclusive)
            elif witness and witness.only_in == index:
                yield f"  Only {source.name} has {witness}."

    def _iter_sentence_lines(self, sources: Sequence[_Source]) -> Iterator[str]:
        """Show a sentence's tree and rules only if no shorter sentence has shown those rules."""
        for source, trees in zip(sources, self.exclusive_sentences, strict=True):
            if trees:
                yield f"  Only {source.name} accepts:"
            printed_indices: set[int] = set()
            for exclusive in trees:
                tokenizer = source.document.tokenizer if source.document else None
                sentence = format_inline_sentence(exclusive.tree.words(), tokenizer)
                yield f"    {sentence or '(the empty sentence)'}"
                if not printed_indices.issuperset(exclusive.rules):
                    printed_indices.update(exclusive.rules)
                    yield f"      {_format_tree(exclusive.tree)}"
                    yield from source.iter_rule_lines(exclusive)

    def _format_structure(self) -> str:
        heading = f"Structure: {self.structure}."
        if self.structure is ComparisonVerdict.SAME:
            return f"{heading} Both have exactly the same skeletons."
        if self.structure is ComparisonVerdict.DIFFERENT:
            return heading
        if self._has_undefined_starts():
            return f"{heading} The start symbol is undefined, so no rule was compared."
        return f"{heading} {_BUDGET_EXPLANATION}"

    def _format_sentences(self) -> str:
        heading = f"Sentences: {self.sentences}."
        proof, witness, checked_length, depends_on_undefined = self.language
        if proof:
            return f"{heading} {proof}"
        if witness:
            return heading
        if depends_on_undefined:
            symbols = format_symbol_list(
                dict.fromkeys(
                    name for profile in self.profiles for name in profile.undefined_nonterminals
                )
            )
            return f"{heading} They agree for now, but defining {symbols} may make them differ."
        if checked_length < 0:
            return f"{heading} The time ran out before any length was checked."
        max_length = format_count(checked_length, "word")
        return f"{heading} They agree on every sentence of up to {max_length}."

    def _format_probabilities(self, names: Sequence[str]) -> str:
        heading = f"Probabilities: {self.probabilities}."
        witness = self.probability_witness
        if witness and witness.probabilities:
            values = " and ".join(
                f"{_format_probability(probability)} in {name}"
                for probability, name in zip(witness.probabilities, names, strict=True)
            )
            return f"{heading} Trees of this shape have {values}:"
        if self.probabilities is ComparisonVerdict.SAME:
            return f"{heading} Each skeleton keeps its probability."
        if any(profile.unweighted_rule_lhs or not profile.has_weights for profile in self.profiles):
            return f"{heading} They are compared only if every rule of both grammars has one."
        if self._has_undefined_starts():
            return f"{heading} The start symbol is undefined, so no rule was compared."
        return f"{heading} {_BUDGET_EXPLANATION}"

    def _has_undefined_starts(self) -> bool:
        return all(profile.has_undefined_start for profile in self.profiles)


class _Source(NamedTuple):
    """One grammar of a report."""

    name: str
    document: Document | None

    def iter_rule_lines(self, exclusive: ExclusiveTree) -> Iterator[str]:
        for index, rule in list(exclusive.rules.items())[:_MAX_PRINTED_RULES]:
            if self.document:
                line = self.document.get_rule_origin(index).body.line + 1
                text = self.document.printer.format_rule(self.document.grammar.rules[index])
                yield f"      {self.name}:{line}: {text}"
            else:
                yield f"      {rule}"
        if (omitted_count := len(exclusive.rules) - _MAX_PRINTED_RULES) > 0:
            yield f"      and {format_count(omitted_count, 'more rule')}"


def _format_tree(tree: Tree) -> str:
    size = sum(1 for _ in tree.iter_preorder())
    return str(tree) if size <= _MAX_PRINTED_NODES else f"a tree of {size:,} nodes"


def _format_probability(probability: Fraction) -> str:
    value = _DECIMAL_CONTEXT.divide(probability.numerator, probability.denominator)
    return f"{_DECIMAL_CONTEXT.normalize(value):g}"
