"""Content-based detection of NLTK's notation."""

from skeleta.syntax.detection import sample_code_lines
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse


def score_text(text: str) -> float:
    """Return the fraction of the first statements of `text` that are valid in this notation."""
    parse = NltkParse("\n".join(sample_code_lines(text)), None)
    invalid_count = sum(1 for _, statement in parse.tokenized_statements if statement.errors)
    valid_count = sum(1 for rules in parse.rules if rules)
    return valid_count / (valid_count + invalid_count) if valid_count else 0.0
