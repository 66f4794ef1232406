"""Decides what brackets mean. Linguists and programmers use them differently:

    (A)  (A B)   Optional. `(A B)` is only a group in a file that writes `(…)?`.
    (A | B)      A choice. It is unclear in a file whose other parentheses mean optional.
    [A]          Optional
    {A}          Any number of copies
    {A | B}      A choice. It is unclear in a file whose other braces mean repetition.

Parentheses and braces before `?`, `*` or `+` are only a group.
"""

from collections.abc import Callable, Sequence

from skeleta.diagnostics import Fix
from skeleta.limits import MAX_NESTING_DEPTH
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.builder import StatementError
from skeleta.text.edit import Edit
from skeleta.text.span import Span

_CONTENT_BRACKETS = "⟨⟩"
"""Distinguishes the name of the group inside `( )` or `{ }` from that of the repetition."""


class BracketResolver:
    """Replaces the groups of `definitions` by what their brackets mean in their file.

    Args:
        is_recursive: Tests whether the first nonterminal can derive a string with the second.
        quote: The quote around a terminal, or "" if the file's terminals are unquoted.
    """

    def __init__(
        self,
        definitions: Sequence[ast.Definition],
        is_recursive: Callable[[str, str], bool],
        quote: str,
    ) -> None:
        self._is_recursive = is_recursive
        self._quote = quote
        nodes = [node for item in definitions for node in ast.iter_nodes(item.alternatives)]
        repeats = [node for node in nodes if type(node) is ast.Repeat]
        suffixed_ids = {id(repeat.item) for repeat in repeats}
        groups = [
            node for node in nodes if type(node) is ast.Group and id(node) not in suffixed_ids
        ]
        self._marks_optional_groups = any(
            repeat.suffix == "?" and type(repeat.item) is ast.Group for repeat in repeats
        )
        self.optional_example = next(filter(self._is_optional_in_parentheses, groups), None)
        self._repetition_example = next(filter(_is_repetition_in_braces, groups), None)

    def _is_optional_in_parentheses(self, group: ast.Group) -> bool:
        if group.brackets != "()" or len(group.alternatives) > 1:
            return False
        return len(group.alternatives[0].items) == 1 or not self._marks_optional_groups

    def resolve_definition(self, definition: ast.Definition) -> ast.Definition:
        """Return `definition` with its meaning, or raise `StatementError` if that is unclear."""
        for alternative in definition.alternatives:
            self._reject_literal_brackets(definition.name, alternative)
        return definition._replace(
            alternatives=self._resolve_alternatives(definition.alternatives, 0)
        )

    def _reject_literal_brackets(self, lhs: str, alternative: ast.Alternative) -> None:
        """Match `F -> (E)` and `S -> (S) S`, whose brackets are more likely terminals."""
        match alternative.items:
            case [ast.Group([ast.Alternative([ast.Reference(name)])]) as group, *others]:
                if name == lhs or (not others and self._is_recursive(name, lhs)):
                    opener, closer = (
                        f"{self._quote}{item}{self._quote}" for item in group.brackets
                    )
                    message = (
                        "these brackets could be terminals, or an operator: write"
                        f" `{opener} {name} {closer}`, or `{name}?` or `{name}*`"
                    )
                    fix = _build_fix(
                        "Make the brackets terminals", group, f"{opener} ", f" {closer}"
                    )
                    raise StatementError(message, group.span, [fix])

    def _resolve_alternatives(
        self, alternatives: Sequence[ast.Alternative], depth: int
    ) -> tuple[ast.Alternative, ...]:
        return tuple(
            alternative._replace(
                items=tuple(self._resolve_item(item, depth + 1) for item in alternative.items)
            )
            for alternative in alternatives
        )

    def _resolve_item(
        self, item: ast.Expression, depth: int, *, has_suffix: bool = False
    ) -> ast.Expression:
        if depth > MAX_NESTING_DEPTH.maximum:
            return item  # Lowering reports the limit.
        if type(item) is ast.Repeat:
            inner_depth = depth + (type(item.item) is not ast.Group)
            return item._replace(item=self._resolve_item(item.item, inner_depth, has_suffix=True))
        if type(item) is not ast.Group:
            return item
        group = item._replace(alternatives=self._resolve_alternatives(item.alternatives, depth))
        content = group._replace(brackets=_CONTENT_BRACKETS)
        if group.brackets == "[]" or (not has_suffix and self._is_optional_in_parentheses(group)):
            return ast.Repeat(content, 0, 1, group.span, *group.brackets)
        if has_suffix:
            return group
        if _is_repetition_in_braces(group):
            return ast.Repeat(content, 0, None, group.span, *group.brackets)
        if len(group.alternatives) > 1:
            self._reject_unclear_choice(group)
        return group

    def _reject_unclear_choice(self, group: ast.Group) -> None:
        if group.brackets == "()" and (example := self.optional_example):
            message = (
                "these parentheses could mean one of the alternatives, or at most one, because"
                f" those on line {example.span.line + 1} mean optional: write `{{A | B}}` for one,"
                " or `[A | B]` for at most one"
            )
            fixes = [("Mean one", "{", "}"), ("Mean at most one", "[", "]")]
        elif group.brackets == "{}" and (example := self._repetition_example):
            message = (
                "these braces could mean one of the alternatives, or any number, because those on"
                f" line {example.span.line + 1} mean repetition: write `(A | B)` for one, or"
                " `(A | B)*` for any number"
            )
            fixes = [("Mean one", "(", ")"), ("Mean any number", "(", ")*")]
        else:
            return
        raise StatementError(
            message,
            group.span,
            [
                _build_fix(f"{title}: `{left}…{right}`", group, left, right)
                for title, left, right in fixes
            ],
        )


def _is_repetition_in_braces(group: ast.Group) -> bool:
    return group.brackets == "{}" and len(group.alternatives) == 1


def _build_fix(title: str, group: ast.Group, opener: str, closer: str) -> Fix:
    line, column, end_line, end_column = group.span
    edits = [
        Edit(Span(line, column, line, column + 1), opener),
        Edit(Span(end_line, end_column - 1, end_line, end_column), closer),
    ]
    return Fix.from_edits(title, edits)
