"""The `Exporter` of NLTK's notation."""

from collections.abc import Mapping
from fractions import Fraction

from skeleta.grammar import Grammar
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax.notations.nltk.convert import convert_to_nltk
from skeleta.syntax.notations.nltk.names import compute_nltk_renames
from skeleta.syntax.notations.nltk.parsed_grammar import NltkParsedGrammar
from skeleta.syntax.notations.nltk.writer import collect_writer_warnings, format_grammar
from skeleta.syntax.protocol import ParsedGrammar
lazy from skeleta.grammar.transform.helper_expansion import expand_helpers
lazy from skeleta.syntax.notations.nltk.operators.parsed_grammar import OperatorParsedGrammar


class NltkExporter:
    def write_grammar(self, grammar: Grammar) -> str:
        return format_grammar(_remove_helpers(grammar))

    def convert_text(self, parsed: ParsedGrammar, weights: Mapping[int, Fraction | None]) -> str:
        """Convert a variant of this notation line by line. From another, write only the rules."""
        if isinstance(parsed, NltkParsedGrammar):
            return convert_to_nltk(parsed, weights)
        if isinstance(parsed, OperatorParsedGrammar):
            return convert_to_nltk(parsed.expand_operators(), {})
        rules = parsed.grammar.rules
        replace = {index: [rules[index]._replace(weight=weights[index])] for index in weights}
        return self.write_grammar(GrammarEdit(replace).apply_to(parsed.grammar))

    def compute_renames(self, grammar: Grammar) -> dict[str, str]:
        return compute_nltk_renames(grammar)

    def collect_warnings(self, grammar: Grammar) -> list[str]:
        return collect_writer_warnings(_remove_helpers(grammar))


def _remove_helpers(grammar: Grammar) -> Grammar:
    return expand_helpers(grammar) if grammar.helpers else grammar
