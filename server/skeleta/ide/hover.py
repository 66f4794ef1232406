"""Hover content. A hover consists of sections, and each section is a list of Markdown blocks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.corpus.sentences import format_inline_sentence
from skeleta.diagnostics import CaptionedTree, Diagnostic
from skeleta.generation.enumeration import list_shortest_sentences
from skeleta.grammar import Grammar, Rule, Symbol, Terminal
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.analysis.first_follow import compute_first_set, compute_follow_set
from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.analysis.helper_structure import find_named_users
from skeleta.grammar.analysis.shortest_yield import compute_shortest_yields
from skeleta.grammar.characters import collect_ranges, format_ranges
from skeleta.grammar.helpers import is_helper
from skeleta.grammar.transform.epsilon_removal import remove_epsilon_rules
from skeleta.ide.hover_rendering import (
    HoverStyle,
    compute_image_height,
    render_captioned_trees,
    render_diagram_block,
    shorten_diagnostic,
)
from skeleta.ide.incomplete_grammar import find_grammar_defect
from skeleta.ide.status import format_grammar_size
from skeleta.ide.surprisal import describe_surprisal
from skeleta.minimization import find_similar_nonterminal
from skeleta.parsing.report import analyze_sentence
from skeleta.render import (
    escape_control_characters,
    format_parse_headline,
    format_repair_heading,
    format_tree_caption,
    markdown,
    render_diagram,
)
from skeleta.syntax import Document, Example, OccurrenceRole
from skeleta.text.messages import format_count, format_list, truncate_end
from skeleta.text.span import Position, Span

_MAX_DECLARATION_LENGTH = 200
_MAX_DIAGNOSTICS = 2
_MAX_LISTED_RULES = 10
_MAX_LISTED_NAMES = 12
_MAX_RULE_LENGTH = 160
_MAX_SENTENCE_LENGTH = 400
_MAX_SIMILARITY_SECONDS = 2

type HoverSection = list[str]


class HoverTarget(NamedTuple):
    """The items at a position that a hover describes, and the span that the hover covers.

    Attributes:
        diagnostics: Those of `visible_diagnostics` to which the hover adds details.
        visible_diagnostics: All diagnostics at the position. The editor shows their messages.
    """

    span: Span
    symbol: Symbol | None
    example: Example | None
    diagnostics: Sequence[Diagnostic]
    visible_diagnostics: Sequence[Diagnostic]


def find_hover_target(
    document: Document, position: Position, diagnostics: Iterable[Diagnostic] = ()
) -> HoverTarget | None:
    """Return the items at `position`, or None if there is nothing to describe.

    Of `diagnostics`, only those with notes or trees are included, because the editor itself shows
    their messages. On an example none is included, because its hover has the same content.
    """
    occurrence = document.find_occurrence_at(position)
    example = document.find_example_at(position)
    visible = [item for item in diagnostics if item.span.contains_position(position)]
    detailed = [] if example else [item for item in visible if item.notes or item.trees]
    # Images come first, because only the top of a hover is in view.
    detailed = sorted(detailed, key=lambda item: not item.trees)[:_MAX_DIAGNOSTICS]
    if occurrence:
        return HoverTarget(occurrence.span, occurrence.symbol, example, detailed, visible)
    if example:
        return HoverTarget(example.span, None, example, (), visible)
    if detailed:
        return HoverTarget(detailed[0].span, None, None, detailed, visible)
    return None


def join_sections(sections: Iterable[HoverSection]) -> str:
    """Return the Markdown of a hover, with a horizontal rule between its nonempty sections."""
    return "\n\n---\n\n".join("\n\n".join(section) for section in sections if section)


def precompute_tables(document: Document) -> Iterator[None]:
    """Fill the caches that `describe_symbol` reads, and yield after each one."""
    grammar = document.grammar
    index_symbol_uses(grammar)
    yield
    compute_shortest_yields(remove_epsilon_rules(grammar))
    yield
    compute_first_set(grammar, grammar.start)
    yield
    compute_follow_set(grammar, grammar.start)
    yield


def describe_diagnostic(
    diagnostic: Diagnostic, style: HoverStyle, visible_diagnostics: Sequence[Diagnostic] = ()
) -> HoverSection:
    """Return the trees and notes of `diagnostic`, and whatever its published form omits.

    The images are sized to fit below `visible_diagnostics`, which the editor itself shows.
    """
    notes = list(diagnostic.notes)
    if shorten_diagnostic(diagnostic, style).message != diagnostic.message:
        notes.insert(0, diagnostic.message)
    related = diagnostic.related if len(diagnostic.trees) > 1 else ()
    image_height = compute_image_height(visible_diagnostics, style)
    return [
        *render_captioned_trees(diagnostic.trees, style, image_height),
        *map(markdown.format_message, notes),
        *_format_bullet_list([f"Line {span.line + 1}: {message}" for span, message in related]),
    ]


def describe_example(
    document: Document,
    budget: Budget,
    example: Example,
    style: HoverStyle,
    max_trees: int,
    omits_total: bool = False,
) -> HoverSection:
    """Return the best `max_trees` trees of `example`, or the reason why it has none.

    `omits_total` leaves out the count and the total probability, if a diagnostic shows them.
    """
    report = analyze_sentence(
        document.grammar,
        example.words,
        example.start,
        top=max_trees,
        budget=budget,
        printer=document.printer,
    )
    if failure := report.failure:
        notes = list(failure.notes)
        if defect := find_grammar_defect(document, example.start):
            notes.insert(0, f"The grammar is incomplete: {defect.message}.")
        section = [f"**No parse.** {markdown.format_message(failure.message)}"]
        section += _format_bullet_list(notes)
        section += describe_surprisal(document.grammar, report, example.start, budget)
        if repair := failure.closest:
            sentence = format_inline_sentence(repair.words, document.tokenizer)
            text = markdown.format_code_span(truncate_end(sentence, _MAX_SENTENCE_LENGTH) or "ε")
            section.insert(1, f"{format_repair_heading(repair)}: {text}")
            section += render_captioned_trees([CaptionedTree("Its tree", repair.tree)], style)
        return section
    trees = [
        # The probability of a sole tree is that of the sentence, which the headline states.
        CaptionedTree(
            format_tree_caption(rank, parse) if report.count > 1 else "Tree 1", parse.tree
        )
        for rank, parse in enumerate(report.parses, start=1)
    ]
    return [
        *render_captioned_trees(trees, style),
        *([] if omits_total else [markdown.escape_text(format_parse_headline(report))]),
        *describe_surprisal(document.grammar, report, example.start, budget),
        *_format_bullet_list(report.choices),
    ]


def describe_similar_nonterminal(
    document: Document, budget: Budget, name: str, style: HoverStyle
) -> HoverSection:
    """Return the nonterminal most similar to `name`, with a tree that merging the two would add."""
    if document.grammar.helpers:  # The search would compare `name` with them too.
        return []
    share = budget.allocate_share(max_seconds=_MAX_SIMILARITY_SECONDS)
    similar = find_similar_nonterminal(document.grammar, name, share, document.roots)
    if similar is None:
        return []
    message = similar.format_message()
    if similar.counterexample is None:
        return [markdown.format_message(message)]
    return render_captioned_trees([CaptionedTree(message, similar.counterexample)], style)


def describe_symbol(document: Document, symbol: Symbol) -> HoverSection:
    """Return the declaration, the rules and the properties of `symbol`."""
    grammar = document.grammar
    is_defined = symbol in grammar.rule_indices_by_lhs
    declaration = [] if is_defined else _describe_declaration(document, symbol)
    if declaration and symbol not in index_symbol_uses(grammar):
        return declaration
    if isinstance(symbol, Terminal):
        return [*declaration, *_describe_terminal(document, symbol)]
    return _describe_nonterminal(document, symbol)


def _describe_declaration(document: Document, symbol: Symbol) -> HoverSection:
    """Return the line that declares a token or a template, in a notation that has those."""
    if document.semantics.precision != "token_level":
        return []
    for _, span, role, _ in document.find_occurrences(symbol):
        if role is OccurrenceRole.DEFINITION:
            line = truncate_end(document.lines[span.line].strip(), _MAX_DECLARATION_LENGTH)
            return [markdown.format_code_block(line, document.notation.language_ids[0])]
    return []


def draw_nonterminal(document: Document, name: str, style: HoverStyle) -> HoverSection:
    """Return the railroad diagram of `name`, if the client shows images and it fits a hover."""
    rule_count = len(document.grammar.rule_indices_by_lhs.get(name, ()))
    is_drawable = 0 < rule_count <= _MAX_LISTED_RULES and not document.grammar.has_features
    if not (style.uses_images and is_drawable):
        return []
    return render_diagram_block(render_diagram(document, name, style.theme))


def _describe_terminal(document: Document, terminal: Terminal) -> HoverSection:
    grammar = document.grammar
    word = markdown.format_code_span(terminal.word)
    rule_indices = dict.fromkeys(index_symbol_uses(grammar).get(terminal, ()))
    rules = [grammar.rules[index] for index in rule_indices]
    if not rules:
        return [f"No rule has the terminal {word}."]
    heading = f"{word} is a terminal"
    if preterminals := list(
        dict.fromkeys(rule.lhs for rule in rules if len(rule.rhs) == 1 and not is_helper(rule.lhs))
    ):
        count = format_count(len(preterminals), "preterminal")
        heading += f" of {count}: {_format_nonterminals(document, preterminals)}"
    return [f"{heading}.", _format_rules(document, rules)]


def _describe_nonterminal(document: Document, name: str) -> HoverSection:
    grammar = document.grammar
    rule_indices = grammar.rule_indices_by_lhs.get(name)
    if not rule_indices:
        heading = f"{markdown.format_code_span(name)} has no rules, so it derives nothing."
        return [heading, _format_uses(document, name)]
    section = [_format_rules(document, [grammar.rules[index] for index in rule_indices])]
    doc_comment = " ".join(document.get_doc_comment(rule_indices[0]))
    if doc_comment and doc_comment != name:
        section.append(markdown.escape_text(doc_comment))
    section.append("\n".join(f"- {text}" for text in _iter_properties(document, name)))
    return section


def _iter_properties(document: Document, name: str) -> Iterator[str]:
    grammar = document.grammar
    if name == grammar.start:
        size = format_grammar_size(grammar)
        yield f"**Start symbol** of {size}. Skeletal alphabet: {grammar.skeletal_alphabet}."
    yield _format_uses(document, name)
    if sentences := list_shortest_sentences(grammar, name):
        samples = (
            markdown.format_code_span(_format_sample(document, words) or "ε") for words in sentences
        )
        yield f"**Derives:** {', '.join(samples)}"
    if grammar.has_features:  # The sets of the backbone are supersets.
        return
    yield "**Nullable**" if name in compute_nullable(grammar) else "**Not nullable**"
    yield f"**FIRST:** {_format_terminals(compute_first_set(grammar, name)) or 'nothing'}"
    yield f"**FOLLOW:** {_format_follow_set(grammar, name) or 'nothing'}"


def _format_sample(document: Document, words: Sequence[str]) -> str:
    if document.tokenizer.is_raw_text:
        return format_inline_sentence(words, document.tokenizer)
    return " ".join(words)


def _format_follow_set(grammar: Grammar, name: str) -> str:
    follow_set = compute_follow_set(grammar, name)
    parts = []
    if follow_set.terminals:
        parts.append(_format_terminals(follow_set.terminals))
    if follow_set.includes_end_of_input:
        parts.append("the end of the sentence")
    return ", or ".join(parts)


def _format_uses(document: Document, name: str) -> str:
    grammar = document.grammar
    rule_indices = index_symbol_uses(grammar).get(name, ())
    if not rule_indices:
        return "**Used** by no rule"
    use_count = len(rule_indices)
    # The rules of helpers repeat some uses, and share others.
    if grammar.helpers and any(
        is_helper(grammar.rules[index].lhs) or document.semantics.is_protected(index)
        for index in rule_indices
    ):
        use_count = sum(item.role is OccurrenceRole.USE for item in document.find_occurrences(name))
    parents = _format_nonterminals(document, find_named_users(grammar, name))
    return f"**Used** {format_count(use_count, 'time')}, by {parents}"


def _format_nonterminals(document: Document, names: list[str]) -> str:
    display_names = map(document.printer.format_symbol, names[:_MAX_LISTED_NAMES])
    return _format_code_list([*display_names, *names[_MAX_LISTED_NAMES:]])


def _format_terminals(terminals: Iterable[Terminal]) -> str:
    words = [terminal.word for terminal in terminals]
    if ranges := collect_ranges(words):
        return markdown.format_code_span(truncate_end(format_ranges(ranges), _MAX_RULE_LENGTH))
    return _format_code_list(words)


def _format_code_list(texts: list[str]) -> str:
    # There may be thousands of items, so only those that `format_list` displays are escaped.
    code_spans = map(markdown.format_code_span, texts[:_MAX_LISTED_NAMES])
    return format_list([*code_spans, *texts[_MAX_LISTED_NAMES:]], max_count=_MAX_LISTED_NAMES)


def _format_bullet_list(messages: Sequence[str]) -> list[str]:
    """Return one block that lists `messages`, or no block if there are none."""
    if not messages:
        return []
    return ["\n".join(f"- {markdown.format_message(message)}" for message in messages)]


def _format_rules(document: Document, rules: Sequence[Rule]) -> str:
    printer = document.printer
    lines = []
    for rule in rules[:_MAX_LISTED_RULES]:
        text = escape_control_characters(printer.format_rule(rule, weighted=True))
        lines.append(truncate_end(text, _MAX_RULE_LENGTH))
    if len(rules) > _MAX_LISTED_RULES:
        lines.append(printer.format_comment(f"and {len(rules) - _MAX_LISTED_RULES:,} more"))
    return markdown.format_code_block("\n".join(lines), document.notation.language_ids[0])
