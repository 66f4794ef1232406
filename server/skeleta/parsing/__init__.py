"""Parse a sentence with any context-free grammar, including ε-rules, cycles and left recursion.

`engine` fills an Earley chart, `forest` answers queries about its parse trees, and `recovery`
explains a sentence that has none. `report` combines these answers for display.
"""

lazy from skeleta.parsing.forest.ambiguous_nodes import ChoiceAlternative, ChoicePoint
lazy from skeleta.parsing.forest.forest import Forest, Parse, parse
lazy from skeleta.parsing.precompile import warm_up
lazy from skeleta.parsing.recovery.partial_parses import PartialParse
lazy from skeleta.parsing.recovery.viable_prefix import DottedRule, next_words
lazy from skeleta.parsing.tagged_input import ANY_WORD, TaggedToken, read_tagged

__all__ = [
    "ANY_WORD",
    "ChoiceAlternative",
    "ChoicePoint",
    "DottedRule",
    "Forest",
    "Parse",
    "PartialParse",
    "TaggedToken",
    "next_words",
    "parse",
    "read_tagged",
    "warm_up",
]
