"""Compile the parser's kernels ahead of time."""

from fractions import Fraction

from skeleta import jit
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.parsing.forest.forest import parse


def warm_up() -> None:
    """Compile every kernel of the parser into the kernel cache, or load it from there.

    This is optional: the first large job compiles the kernels that it needs, outside its budget.
    Compiling takes several seconds, once per installation. Without Numba, this only reports that
    the kernels are interpreted.

    Example:
        >>> from skeleta.parsing import warm_up
        >>> warm_up()
    """
    word, weight = Terminal("x"), Fraction(1, 2)
    # Lookahead cannot resolve this right recursion, so it needs Leo items. Its 2^59 trees need
    # the modular count.
    rules = (
        Rule("S", ("List", word), weight),
        Rule("List", ("Item", "List"), weight),
        Rule("List", (), weight),
        Rule("Item", (word,), weight),
        Rule("Item", ("Word",), weight),
        Rule("Word", (word,), weight),
    )
    with jit.force_mode("compiled"):
        forest = parse(Grammar("S", rules), ["x"] * 60)
        _ = forest.count, forest.choices(1), forest.rule_counts()
