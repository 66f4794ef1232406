"""The rule coverage of a run of example lines."""

from collections.abc import Collection

from skeleta.budget import Budget
from skeleta.errors import SkeletaError
from skeleta.ide.incomplete_grammar import find_syntax_defect
from skeleta.syntax import Document
from skeleta.testing.coverage import Coverage, compute_coverage


def compute_example_coverage(
    document: Document, budget: Budget, lines: Collection[int] | None
) -> Coverage:
    """Return the coverage of the examples on `lines`, or of all examples if that is None.

    Raises:
        SkeletaError: `document` has a syntax error or features.
    """
    if defect := find_syntax_defect(document):
        raise SkeletaError(f"cannot measure the coverage: {defect.message}")
    examples = [item for item in document.examples if lines is None or item.span.line in lines]
    return compute_coverage(document, budget, examples)
