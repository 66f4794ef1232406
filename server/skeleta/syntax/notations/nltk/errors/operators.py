"""The reasons for which a file cannot have operators, and the errors of those that it has."""

import re

from skeleta.grammar import Grammar
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.notations.nltk.parser.lexer import TokenKind

_UNQUOTED_OPERATOR = "this could be an operator or a terminal: quote all terminals to use operators"
_MALFORMED_OPERATOR = (
    "cannot read the operators of this rule: brackets must match and have content, and `?`, `*`"
    " and `+` must directly follow an item. Quote them if they are terminals"
)
_EXPANSION_ADVICE = "write rules such as `Items -> Item Items |` for `Item*`"
_WORD = re.compile(r"[\w'’.,!-]*")


def find_operator_obstacle(parse: NltkParse, grammar: Grammar, *, is_strict: bool) -> str | None:
    """Return why the invalid statements of `parse` cannot be read with operators, if they cannot.

    Args:
        grammar: The rules of the valid statements.
        is_strict: Whether the text is passed to NLTK.
    """
    if is_strict:
        return f"NLTK has no operators or groups: {_EXPANSION_ADVICE}"
    has_weight_token = any(
        token.kind is TokenKind.WEIGHT
        for _, statement in parse.tokenized_statements
        for token in statement.syntax.tokens
    )
    if has_weight_token or any(rule.weight is not None for rule in grammar.rules):
        return (
            "a grammar with weights cannot have operators or groups, because they have no"
            f" probability: {_EXPANSION_ADVICE}"
        )
    if parse.dialect.has_unquoted_terminals and (
        parse.dialect.has_single_letter_names
        or not all(_WORD.fullmatch(terminal.word) for terminal in grammar.terminals)
    ):
        return _UNQUOTED_OPERATOR
    return None


def describe_unread_operator(parse: NltkParse, obstacle: str | None) -> str:
    """Return the message for text that resembles an operator, and was not read as one."""
    return obstacle or (
        _UNQUOTED_OPERATOR if parse.dialect.has_unquoted_terminals else _MALFORMED_OPERATOR
    )
