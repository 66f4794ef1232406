"""Translates a grammar to another notation, or without left recursion, with the same sentences.

A notation's sentences are words between spaces, or raw text. Words become raw text with exactly one
space between them, and raw text becomes one word for each character.
"""

from collections.abc import Iterator
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.conversion.comments import collect_comments
from skeleta.corpus.raw_text import encode_raw_text
from skeleta.corpus.sentences import join_sentence
from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.analysis.left_recursion import find_left_recursive_components
from skeleta.grammar.analysis.reachability import compute_reachable, find_reachable_undefined
from skeleta.grammar.characters import list_character_sets
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.grammar.lexeme import get_terminal_words
from skeleta.grammar.transform.left_recursion_removal import remove_left_recursion
from skeleta.grammar.transform.separators import insert_separators
from skeleta.grammar.transform.trim import trim_grammar
from skeleta.syntax import (
    Document,
    ExampleLine,
    SourceInfo,
    collect_export_warnings,
    expand_tokens,
    read_source_file,
    write_annotated,
)
from skeleta.text.characters import Character
from skeleta.text.messages import format_count, format_symbol_list

TARGET_NOTATIONS = ("nltk", "lark", "gbnf")
WORD_NOTATION = "nltk"
_TOP_DOWN_NOTATION = "gbnf"
_LLAMA_SYNTAX_CODE = "llama-syntax"


class ConversionResult(NamedTuple):
    """The converted text, and one plain-text clause for each change or guess."""

    text: str
    notes: list[str]


def translate_document(
    document: Document, notation: str, budget: Budget, *, removes_left_recursion: bool = False
) -> ConversionResult:
    """Write the grammar of `document` in `notation`, with its comments and example lines.

    Raises:
        SkeletaError: `notation` cannot express the sentences, or `document` has no sentence.
        OutOfBudgetError: `budget` expired.
    """
    document.grammar.require_context_free("conversion to another notation")
    notes = list(_iter_loss_notes(document))
    grammar = _remove_unproductive_rules(document, notes)
    has_characters = bool(list_character_sets(grammar))
    if notation != WORD_NOTATION and not document.tokenizer.is_raw_text:
        grammar = insert_separators(grammar, "sentence")
    elif notation != WORD_NOTATION:
        grammar, token_notes = expand_tokens(document, grammar)
        notes += token_notes
    elif document.tokenizer.is_raw_text and not has_characters:
        notes.append(
            "each token of a sentence is one word: its name, or its text if it has no name"
        )
    if removes_left_recursion or notation == _TOP_DOWN_NOTATION:
        grammar = _remove_left_recursion(grammar, budget, notes)
    if notation == WORD_NOTATION and has_characters:
        notes.append("each character of a sentence is one word: parse `list(text)`")
    budget.raise_if_expired()  # Writing the text and reading it back poll no budget.
    examples = list(_iter_example_lines(document, grammar, notation))
    if omitted_count := len(document.examples) - len(examples):
        notes.append(
            f"omitted {format_count(omitted_count, 'example')} that the result cannot test"
        )
    text = write_annotated(grammar, notation, collect_comments(document), examples)
    notes += collect_export_warnings(grammar, notation)
    if notation == _TOP_DOWN_NOTATION:
        result = read_source_file(text, SourceInfo(notation=notation)).get_document()
        notes += dict.fromkeys(item.message for item in result.get_diagnostics(_LLAMA_SYNTAX_CODE))
    return ConversionResult(text, notes)


def _iter_loss_notes(document: Document) -> Iterator[str]:
    yield from document.assumptions
    if any(rule.weight is not None for rule in document.grammar.rules):
        yield "omitted the weights"
    if directive_count := len(document.directives.directive_comments):
        yield f"omitted {format_count(directive_count, '`skeleta:` directive')}"
    if document.semantics.precision == "token_level":
        yield "omitted any actions, aliases and precedence declarations"


def _remove_unproductive_rules(document: Document, notes: list[str]) -> Grammar:
    """Return the productive rules, without weights, actions and markers."""
    source = document.grammar
    if names := find_reachable_undefined(source, [source.start]):
        raise SkeletaError(
            f"cannot convert the grammar: it has no rules for {format_symbol_list(names)}"
        )
    rules = [
        Rule(lhs, tuple([s for s in rhs if not is_helper(s, HelperKind.ACTION, HelperKind.MARKER)]))
        for lhs, rhs, _ in source.rules
    ]
    names = [name for name in source.nonterminals if not is_helper(name)]
    grammar = trim_grammar(Grammar(source.start, tuple(rules)), names)
    if grammar.start not in grammar.rule_indices_by_lhs:
        raise SkeletaError(f"cannot convert the grammar: `{grammar.start}` derives no sentence")
    if omitted_count := source.size.rules - grammar.size.rules:
        notes.append(f"omitted {format_count(omitted_count, 'rule')} that no sentence can use")
    return grammar


def _remove_left_recursion(grammar: Grammar, budget: Budget, notes: list[str]) -> Grammar:
    """Also omit the nonterminals that only the left-recursive rules used."""
    result = remove_left_recursion(grammar, budget)
    components = find_left_recursive_components(grammar)
    names = [name for component in components for name in component if not is_helper(name)]
    if not names:
        return result
    notes.append(f"removed the left recursion of {format_symbol_list(names)}, which changes trees")
    reachable = compute_reachable(grammar, [grammar.start])
    unreachable = [
        name for name in grammar.nonterminals if not (name in reachable or is_helper(name))
    ]
    return trim_grammar(result, [result.start, *unreachable])


def _iter_example_lines(
    document: Document, grammar: Grammar, notation: str
) -> Iterator[ExampleLine]:
    """Yield the examples that `grammar` can express. The number of trees is not preserved."""
    for example in document.examples:
        if example.start and not (example.words and example.start in grammar.rule_indices_by_lhs):
            continue
        if notation == WORD_NOTATION:
            words = [_get_plain_word(word) for word in example.words]
            if not all(word.isprintable() for word in words):
                continue
            sentence = join_sentence(words)
        elif example.raw_text is None:
            sentence = encode_raw_text(" ".join(example.words))
        else:
            sentence = example.raw_text
        yield ExampleLine(sentence, example.start, bool(example.expected))


def _get_plain_word(token: str) -> str:
    """Return the word for `token` in NLTK's notation: a character, or the word of its terminal."""
    terminal_words = () if isinstance(token, Character) else get_terminal_words(token)
    return str(next(iter(terminal_words), token))
