"""Lambda terms, through NLTK's logic package. No other module of the parser imports NLTK.

A term's *parameters* are its feature variables (`?x`), its binding variables (`@x`) and its free
variables. NLTK renames all of them apart in each constituent, so they are nodes of the graph.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import count
from typing import Any

lazy from nltk.sem import logic

from skeleta.errors import MissingDependencyError, UnboundedStructureError
from skeleta.unification.graph import ComputedAtom

_APPLICATION = re.compile(r"app\((\?[a-z]+)\s*,\s*(\?[a-z]+)\)")
_PARAMETER = re.compile(r"\?#(\d+)")
_GENERATED_VARIABLE = re.compile(r"\b(z|e0|F)\d+\b")
"""The variables that NLTK introduces in alpha conversion. Its numbers are global to a process."""

_parameter_ids = count()


class TermTemplate(ComputedAtom):
    """A reduced term, as `<text>` with `?#0`, `?#1`, ... for its parameters.

    Attributes:
        expression: NLTK's expression.
        parameters: The variable of `expression` for each parameter.
    """

    expression: Any
    parameters: Sequence[Any]

    def is_equivalent_to(self, other: str) -> bool:
        """Return whether `other` is a term that differs only in its bound variables."""
        return isinstance(other, TermTemplate) and bool(self.expression == other.expression)

    def format_with(self, arguments: Sequence[str]) -> str:
        """Return the text with `arguments` for the parameters."""
        return _PARAMETER.sub(lambda match: arguments[int(match[1])], self)


@cache
def is_logic_available() -> bool:
    return find_spec("nltk") is not None


@lru_cache(maxsize=4096)
def find_term_error(text: str) -> str | None:
    """Return NLTK's reason for rejecting the term `text`. None also if NLTK is not installed."""
    if not is_logic_available():
        return None
    try:
        _parse_expression(text)
    except logic.LogicalExpressionException as error:
        return str(error).partition("\n")[0]
    except ValueError, AssertionError, RecursionError:
        return "It is malformed or too deeply nested."
    return None


@lru_cache(maxsize=4096)
def parse_term(text: str) -> tuple[TermTemplate, list[str]]:
    """Return the template of the valid term `text`, and the names of its parameters.

    Raises:
        MissingDependencyError: NLTK is not installed.
    """
    if not is_logic_available():
        raise MissingDependencyError(
            "terms such as `SEM=<…>` need NLTK's logic package: run `pip install nltk`"
        )
    expression = _parse_expression(text)
    name_by_parameter = {}
    for variable in expression.variables():
        parameter = create_parameter()
        name_by_parameter[parameter.variable] = variable.name
        expression = expression.replace(variable, parameter)
    template = reduce_expression(expression)
    return template, [name_by_parameter[parameter] for parameter in template.parameters]


def _parse_expression(text: str) -> Any:
    if application := _APPLICATION.fullmatch(text):
        text = f"{application[1]}({application[2]})"
    return logic.LogicParser().parse(text)


def create_parameter() -> Any:
    """Return an expression that is a new parameter."""
    return create_constant(f"?#{next(_parameter_ids)}")


def create_constant(name: str) -> Any:
    return logic.ConstantExpression(logic.Variable(name))


def substitute_parameters(template: TermTemplate, arguments: Sequence[Any]) -> Any:
    """Return the expression of `template` with the expressions `arguments` for its parameters."""
    expression = template.expression
    for parameter, argument in zip(template.parameters, arguments, strict=True):
        expression = expression.replace(parameter, argument)
    return expression


def reduce_expression(expression: Any) -> TermTemplate:
    """Return the template of the beta-normal form of `expression`.

    Raises:
        UnboundedStructureError: The reduction does not terminate, or its result is too deep.
    """
    try:
        expression = expression.simplify()
        text = str(expression)
    except RecursionError, ValueError:  # NLTK raises the latter at its own size limits.
        raise UnboundedStructureError("the reduction of a term does not end") from None
    parameter_names: dict[str, str] = {}
    text = _renumber_matches(_PARAMETER, text, parameter_names, first_number=0)
    text = _renumber_matches(_GENERATED_VARIABLE, text, {}, first_number=1)
    template = TermTemplate(f"<{text}>")
    template.expression = expression
    template.parameters = [logic.Variable(name) for name in parameter_names]
    return template


def _renumber_matches(
    pattern: re.Pattern[str], text: str, new_names: dict[str, str], first_number: int
) -> str:
    """Number the distinct matches of `pattern` in order, and record them in `new_names`."""

    def rename_match(match: re.Match[str]) -> str:
        prefix = "?#" if pattern is _PARAMETER else match[1]
        return new_names.setdefault(match[0], f"{prefix}{len(new_names) + first_number}")

    return pattern.sub(rename_match, text)
