"""The sizes above which skeleta rejects its input. The limits reference lists them for users."""

import math
from typing import NamedTuple

from skeleta.errors import LimitError


class Limit(NamedTuple):
    """The `maximum` number of `unit` that one `subject` may have."""

    subject: str
    unit: str
    maximum: int

    def check_size(self, size: int) -> None:
        """Raise `LimitError` if `size` exceeds the maximum."""
        if size > self.maximum:
            formatted_size = f"more than 10^{min(30, math.ceil(math.log10(size)) - 1)}"
            if size < 10**15:  # A larger size may have been computed with floats.
                formatted_size = f"{size:,}"
            raise LimitError(
                f"the {self.subject} has {formatted_size} {self.unit}, "
                f"and the limit is {self.maximum:,}"
            )


MAX_FILE_BYTES = Limit("file", "bytes", 64_000_000)
MAX_RULE_LENGTH = Limit("rule", "symbols", 100_000)
MAX_REPETITION_COUNT = Limit("repetition", "copies", 10_000)
MAX_NESTING_DEPTH = Limit("expression", "levels of nesting", 100)
MAX_EXPANSION_SIZE = Limit("expansion of all operators", "symbols and characters", 5_000_000)
MAX_CLASS_PIECES = Limit("partition of all character classes", "ranges", 1_000_000)
MAX_EMBEDDED_CHARACTERS = Limit("Python string", "characters", 64_000_000)
MAX_EMBEDDED_OPERATIONS = Limit("Python expression", "operands and line parts", 300_000)
MAX_FEATURE_DEPTH = Limit("written feature structure", "levels", 100)
MAX_SENTENCE_LENGTH = Limit("sentence", "words", 1_000_000)
MAX_TREE_NODES = Limit("tree", "nodes", 10_000_000)
MAX_COUNT_DIGITS = Limit("number of trees", "digits", 100_000)
MAX_CHART_MEGABYTES = Limit("chart of this long and ambiguous sentence", "megabytes", 600)
MAX_CONFLICTS = Limit("grammar", "conflicts", 200_000)
MAX_LARK_RULES = Limit("expansion of this Lark grammar", "rules", 300_000)
MAX_IMPORTS = Limit("grammar", "imported files", 200)
MAX_PATTERN_LENGTH = Limit("terminal's regular expression", "characters", 1_000_000)
MAX_TEMPLATE_TEXT = Limit("list of template instances", "characters", 50_000)
MAX_LALR_BYTES = Limit("LALR(1) automaton", "bytes", 1_000_000_000)
MAX_OUTPUT_RULES = Limit("resulting grammar", "rules", 1_000_000)
MAX_OUTPUT_SYMBOLS = Limit("resulting grammar", "symbols", 10_000_000)

# A search that reaches one of these stops and reports its partial result.
MAX_WITNESS_NODES = Limit("tree of an ambiguous sentence", "nodes", 100_000)
MAX_FEATURE_NODES = Limit("feature structure", "nodes", 500)
MAX_FEATURE_VALUE_LENGTH = Limit("term or collection", "characters", 20_000)
MAX_FEATURE_TABLE_ENTRIES = Limit("table of feature structures", "entries", 12_000_000)
MAX_RELATION_PAIRS = Limit("relation", "pairs", 4_000_000)
MAX_AUTOMATON_BYTES = Limit("learner's tree automaton", "bytes", 200_000_000)
MAX_TABLE_CELLS = Limit("learner's observation table", "cells", 1_000_000_000)
MAX_TABLE_ROWS = Limit("observation table of LA", "rows", 2_000_000)

MAX_WORKER_MEMORY_BYTES = 3 << 30
"""The data segment limit of each worker process of the language server."""
