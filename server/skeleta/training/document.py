"""Training of a grammar file: new weights for its rules, or an induced grammar if it has none."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.corpus.normalization import collect_labels
from skeleta.editing import apply_grammar_edit
from skeleta.errors import OutOfBudgetError, SkeletaError
from skeleta.generation.enumeration import WordSequence
from skeleta.grammar import Grammar, Rule, Tree
from skeleta.grammar.edit import GrammarEdit
from skeleta.parsing.report import resolve_start_symbol
from skeleta.syntax import Document, collect_export_warnings, compute_export_names, write
from skeleta.text.messages import format_count, format_symbol_list
from skeleta.training.inside_outside import build_random_grammar, run_inside_outside
from skeleta.training.label_mapping import map_rule_counts, normalize_treebank
from skeleta.training.likelihood import CorpusLikelihood
from skeleta.training.relative_frequency import (
    count_rules,
    estimate_weights,
    induce_treebank_grammar,
)
from skeleta.training.signature_counts import count_signature_rules
from skeleta.training.tree_transforms import annotate_parents, binarize_tree, relabel_tree

_MAX_LISTED_RULES = 3
_WRITING_SECONDS_PER_RULE = 20e-6
"""An estimate of the time to write and verify a weight, which inside-outside leaves unused."""

type IterationCallback = Callable[[CorpusLikelihood], object]


class TrainingOptions(NamedTuple):
    """The parameters of `train_document`.

    Attributes:
        smoothing: The constant that is added to the count of each rule.
        add_rules: Add the rules that occur in the trees and not in the grammar.
        start: The nonterminal that derives the sentences. The default is the start symbol.
        iterations: The maximum number of inside-outside iterations.
        nonterminals: The number of nonterminals to induce from sentences.
        seed: The seed of the initial weights for induction from sentences.
        keep_annotations: Retain the traces, indices and function tags of the trees.
        unknown_words: Add an unknown-word model, estimated from the rarest words of the trees.
        parent_annotation: Split each induced nonterminal by the label of its parent.
        markov_order: If not None, binarize the induced rules with this many siblings as history.
    """

    smoothing: float = 0
    add_rules: bool = False
    start: str | None = None
    iterations: int = 100
    nonterminals: int = 4
    seed: int = 0
    keep_annotations: bool = False
    unknown_words: bool = False
    parent_annotation: bool = False
    markov_order: int | None = None

    @property
    def pseudocount(self) -> Fraction:
        """`smoothing` as a fraction. Raises `SkeletaError` if it is negative or not finite."""
        if not 0 <= self.smoothing < math.inf:
            raise SkeletaError(
                f"smoothing must be a finite number, 0 or more: got {self.smoothing}"
            )
        return Fraction(self.smoothing).limit_denominator(10**12)


DEFAULT_TRAINING_OPTIONS = TrainingOptions()


class TrainingResult(NamedTuple):
    """The result of training.

    Attributes:
        text: The text of the grammar file with the new weights.
        grammar: The weighted grammar.
        notes: One plain-text clause for each fact that the author should know.
        likelihoods: The likelihood of the sentences before inside-outside and after each iteration.
    """

    text: str
    grammar: Grammar
    notes: tuple[str, ...]
    likelihoods: tuple[CorpusLikelihood, ...]


def train_document(
    document: Document,
    trees: Sequence[Tree] = (),
    sentences: Sequence[WordSequence] = (),
    options: TrainingOptions = DEFAULT_TRAINING_OPTIONS,
    budget: Budget = UNLIMITED,
    on_iteration: IterationCallback | None = None,
) -> TrainingResult:
    """Estimate weights from `trees` by relative frequency, then run inside-outside on `sentences`.

    Args:
        document: The grammar to weight. If it has no rules, a grammar is induced.
        trees: Trees as `read_trees` returns them, with any annotations and failed parses.
        sentences: Tokenized sentences.
        options: The training parameters.
        budget: The time limit. On expiry the last complete iteration is the result.
        on_iteration: Called with the likelihood of each inside-outside iteration.

    Raises:
        SkeletaError: `document` has a syntax error, or no tree or sentence is usable.
        OutOfBudgetError: `budget` expired before the first iteration was complete.
    """
    document.grammar.require_context_free("training")
    document.require_no_syntax_errors()
    if not document.semantics.allows_weights:
        raise SkeletaError(
            "cannot train a grammar whose notation or operators have no weights: convert it to"
            " NLTK's notation first, with `skeleta convert`"
        )
    _validate_options(options, document.grammar, has_trees=bool(trees))
    trainer = _Trainer(document, options)
    trees, trainer.notes = normalize_treebank(
        trees, document.grammar, keep_annotations=options.keep_annotations
    )
    if not trees and not sentences:
        causes = "".join(f": {note}" for note in trainer.notes[:1])
        raise SkeletaError(f"there is no tree and no sentence to learn from{causes}")
    if trees:
        trainer.train_on_trees(trees)
    if sentences:
        trainer.train_on_sentences(sentences, budget, on_iteration)
    return trainer.build_result()


def _validate_options(options: TrainingOptions, grammar: Grammar, *, has_trees: bool) -> None:
    transforms_trees = options.parent_annotation or options.markov_order is not None
    if (transforms_trees or options.unknown_words) and not has_trees:
        raise SkeletaError("unknown words, parent annotation and binarization need trees")
    if transforms_trees and grammar.rules:
        raise SkeletaError(
            "parent annotation and binarization induce a new grammar: omit the existing one"
        )
    if options.markov_order is not None and options.markov_order < 0:
        raise SkeletaError(f"markov_order must be 0 or more: got {options.markov_order}")


class _Trainer:
    """Holds the current grammar and the notes across the stages of training."""

    def __init__(self, document: Document, options: TrainingOptions) -> None:
        self._document = document
        self._options = options
        self._grammar = document.grammar
        self._likelihoods: list[CorpusLikelihood] = []
        self.notes: list[str] = []

    def train_on_trees(self, trees: Sequence[Tree]) -> None:
        self.notes.append(f"counted the rules in {format_count(len(trees), 'tree')}")
        if not self._grammar.rules:
            self._grammar = induce_treebank_grammar(
                self._transform_trees(trees), models_unknown_words=self._options.unknown_words
            )
            return
        counts: dict[Rule, float] = dict(map_rule_counts(count_rules(trees), self._grammar))
        grammar_rules = set(self._grammar.strip_weights().rules)
        if new_rules := [rule for rule in counts if rule not in grammar_rules]:
            rule_list = self._format_rules(new_rules)
            if self._options.add_rules:
                self._grammar = Grammar(self._grammar.start, (*self._grammar.rules, *new_rules))
                self.notes.append(f"added {rule_list}")
            elif len(new_rules) == len(counts):
                raise SkeletaError(f"the trees use none of the grammar's rules, only {rule_list}")
            else:
                self.notes.append(
                    f"ignored rules that are not in the grammar (see `--add-rules`): {rule_list}"
                )
        if self._options.unknown_words:
            signature_counts = count_signature_rules(counts)
            names = self._grammar.rule_indices_by_lhs
            signature_rules = [
                rule for rule in signature_counts if rule.lhs in names and rule not in grammar_rules
            ]
            self._grammar = Grammar(self._grammar.start, (*self._grammar.rules, *signature_rules))
            counts |= signature_counts
        self._report_unused_nonterminals(counts)
        self._grammar = estimate_weights(self._grammar, counts, self._options.pseudocount)

    def _transform_trees(self, trees: Sequence[Tree]) -> Sequence[Tree]:
        """Apply parent annotation and binarization, if the options select them."""
        markov_order = self._options.markov_order
        if not self._options.parent_annotation and markov_order is None:
            return trees
        # A compound label must consist of the names that its parts have in the written grammar.
        label_grammar = Grammar("", tuple(Rule(label, ()) for label in collect_labels(trees)))
        self.notes += collect_export_warnings(label_grammar)
        export_names = compute_export_names(label_grammar)
        trees = [relabel_tree(tree, export_names) for tree in trees]
        if self._options.parent_annotation:
            trees = list(map(annotate_parents, trees))
        if markov_order is not None:
            trees = [binarize_tree(tree, markov_order) for tree in trees]
        return trees

    def train_on_sentences(
        self,
        sentences: Sequence[WordSequence],
        budget: Budget,
        on_iteration: IterationCallback | None,
    ) -> None:
        options = self._options
        is_induced = not self._grammar.rules
        if is_induced:
            self._grammar = build_random_grammar(sentences, options.nonterminals, options.seed)
        start = resolve_start_symbol(self._grammar, options.start)
        writing_seconds = len(self._grammar.rules) * _WRITING_SECONDS_PER_RULE
        budget = budget.reserve_time(writing_seconds)
        outcome = "converged"
        try:
            for iteration in run_inside_outside(
                self._grammar, sentences, start, budget, pseudocount=options.pseudocount
            ):
                self._likelihoods.append(iteration.likelihood)
                if on_iteration:
                    on_iteration(iteration.likelihood)
                if len(self._likelihoods) > options.iterations:
                    outcome = "stopped"
                    break
        except OutOfBudgetError:
            # The first likelihood is that of the initial weights.
            if len(self._likelihoods) < 2:
                raise
            outcome = "ran out of budget"
        iteration_count = format_count(len(self._likelihoods) - 1, "iteration")
        self.notes.append(f"inside-outside {outcome} after {iteration_count}")
        if skipped_count := iteration.likelihood.skipped_count:
            self.notes.append(
                f"skipped {format_count(skipped_count, 'sentence')} with probability 0"
            )
        rules = iteration.grammar.rules
        if is_induced:
            rules = tuple(rule for rule in rules if rule.weight)
        else:
            self._report_unused_nonterminals(iteration.expected_counts)
        self._grammar = Grammar(iteration.grammar.start, rules)

    def _report_unused_nonterminals(self, counts: Mapping[Rule, float]) -> None:
        grammar = self._grammar
        used_names = {rule.lhs for rule in grammar.strip_weights().rules if counts.get(rule)}
        names_by_effect: dict[str, list[str]] = {}
        for name, indices in grammar.rule_indices_by_lhs.items():
            if name not in used_names:
                weights = [grammar.rules[index].weight for index in indices]
                has_weights = None not in weights and any(weights)
                effect = "keep their proportions" if has_weights else "get equal probabilities"
                names_by_effect.setdefault(effect, []).append(name)
        for effect, names in names_by_effect.items():
            self.notes.append(
                f"the data never use {format_symbol_list(names)}, whose rules {effect}"
            )

    def _format_rules(self, rules: Sequence[Rule]) -> str:
        texts = map(self._document.printer.format_rule, rules)
        return format_symbol_list(texts, max_count=_MAX_LISTED_RULES)

    def build_result(self) -> TrainingResult:
        grammar = self._grammar
        if unused_rules := [rule for rule in grammar.rules if not rule.weight]:
            rule_list = self._format_rules(unused_rules)
            self.notes.append(f"unused rules have probability 0 (see `--smoothing`): {rule_list}")
        if self._document.grammar.rules or not self._document.region.is_entire_file:
            text = _update_weights(self._document, grammar)
        else:
            self.notes += collect_export_warnings(grammar)
            text = f"{self._document.text.rstrip()}\n\n".lstrip("\n") + write(grammar)
        return TrainingResult(text, grammar, tuple(self.notes), tuple(self._likelihoods))


def _update_weights(document: Document, grammar: Grammar) -> str:
    """Return the text of `document` with the weights and the additional rules of `grammar`."""
    old_rules = document.grammar.rules
    replacements = {
        index: [grammar.rules[index]]
        for index, old_rule in enumerate(old_rules)
        if old_rule != grammar.rules[index]
    }
    start = None if old_rules else grammar.start
    edit = GrammarEdit(replace=replacements, append=grammar.rules[len(old_rules) :], start=start)
    return apply_grammar_edit(document, edit).document.text
