"""Writing a `Grammar` as text that NLTK loads."""

from collections.abc import Iterable, Mapping

from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.probability.weights import find_unnormalized_nonterminals
from skeleta.syntax.notations.nltk.names import compute_nltk_renames, quote_terminal
from skeleta.syntax.notations.nltk.parser.weight_literals import format_weight, is_exact_decimal
from skeleta.text.messages import format_count, format_list, format_symbol_list

_MAX_LINE_LENGTH = 100


def format_grammar(grammar: Grammar) -> str:
    """Return the text of `grammar`, in its rule order. See `collect_writer_warnings`."""
    renames = compute_nltk_renames(grammar)
    rules = (grammar if grammar.is_weighted else grammar.strip_weights()).rules
    lines = join_alternatives(
        (f"{renames.get(rule.lhs, rule.lhs)} ->", format_alternative(rule, renames))
        for rule in rules
    )
    if grammar.start:
        lines.insert(0, f"%start {renames.get(grammar.start, grammar.start)}")
    return "".join(f"{line}\n" for line in lines)


def format_alternative(rule: Rule, renames: Mapping[str, str], quote: str = "'") -> str:
    """Return the right-hand side and weight of `rule`, with terminals preferably in `quote`."""
    parts = [
        quote_terminal(symbol.word, quote)
        if isinstance(symbol, Terminal)
        else renames.get(symbol, symbol)
        for symbol in rule.rhs
    ]
    if rule.weight is not None:
        parts.append(f"[{format_weight(rule.weight)}]")
    return " ".join(parts)


def join_alternatives(rules: Iterable[tuple[str, str]]) -> list[str]:
    """Return the lines for `(head, alternative)` pairs. A head is a left-hand side and an arrow.

    Consecutive alternatives with the same head share a line up to `_MAX_LINE_LENGTH`.
    """
    lines: list[str] = []
    previous_head = None
    for head, alternative in rules:
        if head == previous_head and len(lines[-1]) + len(f" | {alternative}") <= _MAX_LINE_LENGTH:
            lines[-1] = f"{lines[-1]} | {alternative}".rstrip(" ")
        else:
            lines.append(f"{head} {alternative}".rstrip(" "))
        previous_head = head
    return lines


def collect_writer_warnings(grammar: Grammar) -> list[str]:
    """Return a message for each change that `format_grammar` makes, and for invalid weights."""
    warnings = []
    if renames := compute_nltk_renames(grammar):
        pairs = format_list(f"`{old}` as `{new}`" for old, new in renames.items())
        warnings.append(f"wrote {pairs}, so that NLTK reads the names")
    weights = [rule.weight for rule in grammar.rules if rule.weight is not None]
    if weights and not grammar.is_weighted:
        warnings.append("left out the weights, since some rules have none")
    elif rounded_count := sum(not is_exact_decimal(weight) for weight in weights):
        warnings.append(f"rounded {format_count(rounded_count, 'weight')} to 17 significant digits")
    if names := format_symbol_list(find_unnormalized_nonterminals(grammar)):
        warnings.append(f"NLTK will refuse the weights of {names} until they sum to 1")
    return warnings
