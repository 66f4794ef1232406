import pytest

from skeleta import jit
from tests.parsing.helpers import parse_text


@pytest.fixture(scope="module")
def interpreted_kernels():
    """Run kernels in the interpreter, which checks array bounds and sees patched constants."""
    with jit.force_mode("interpreted"):
        yield


@pytest.fixture
def astronomer_forest(samples):
    grammar_text = (samples / "astronomer.pcfg").read_text()
    return parse_text(grammar_text, "I saw an astronomer with telescope")
