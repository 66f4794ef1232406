"""The parser's kernels and the flat arrays that they operate on.

`tables` encodes a grammar, `earley` fills a chart with a packed parse forest, and `evaluation`
computes sums over that forest. `numeric` has the array and number types that they share.
"""

from collections.abc import Callable
from pathlib import Path

from skeleta import jit


def kernel(function: Callable[..., int]) -> jit.Kernel:
    """Decorate a kernel whose cached machine code depends on every module of this package."""
    return jit.Kernel(function, source_directory=Path(__file__).parent)
