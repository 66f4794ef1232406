import pytest

from skeleta.budget import UNLIMITED
from skeleta.errors import SkeletaError
from skeleta.ide.coverage import compute_example_coverage
from skeleta.syntax import read

TEXT = "#> a\n#> a b\nS -> 'a' | S 'b' | 'c'\n"


@pytest.mark.parametrize(("lines", "expected_counts"), [(None, [2, 1, 0]), ([0], [1, 0, 0])])
def test_example_coverage_counts_selected_examples(lines, expected_counts):
    coverage = compute_example_coverage(read(TEXT), UNLIMITED, lines)
    assert [usage.sentence_count for usage in coverage.usages] == expected_counts


def test_example_coverage_rejects_syntax_error():
    with pytest.raises(SkeletaError, match="cannot measure the coverage: syntax error in line 4"):
        compute_example_coverage(read(f"{TEXT}S -> 'd\n"), UNLIMITED, None)
