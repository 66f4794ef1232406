"""Fill a chart with every derivation of a sentence, without the quadratic cost of right recursion.

Right recursion fills a quadratic number of cells if one token of lookahead cannot tell where a list
ends. Leo items avoid that only for a deterministic list. In the *mirror grammar*, whose right-hand
sides are reversed, any such list is left-recursive. A nonterminal can end at a position of a parse
tree only if the parse of the reversed sentence predicts it there, which is unbounded lookahead.
"""

from skeleta.grammar.transform.mirror import build_mirror_grammar
from skeleta.parsing.engine.earley.chart import PREDICTION_COUNT, Chart
from skeleta.parsing.engine.earley.leo import compute_leo_origin_limit
from skeleta.parsing.engine.earley.lookahead import EncodedSentence
from skeleta.parsing.engine.earley.recognizer import Recognizer
from skeleta.parsing.engine.numeric.arrays import CsrMultimap, IntArray, gather_values
from skeleta.parsing.engine.tables.binarization import EMPTY_PREFIX
from skeleta.parsing.parse_input import ParseInput

_MAX_LINEAR_CELLS_PER_TOKEN = 16
_MIN_CELLS_FOR_MIRROR = 30_000
"""The mirror grammar is used once a chart has this many cells more than a linear one."""


def build_complete_chart(
    parse_input: ParseInput, sentence: EncodedSentence
) -> tuple[Chart, int | None]:
    """Return a chart that has every derivation of the root, and the root's node or None."""
    chart = _fill_chart(parse_input, sentence)
    if (root := parse_input.find_root_node(sentence, chart)) is None:
        return chart, None
    if limit := compute_leo_origin_limit(parse_input.tables, chart, root, parse_input.budget):
        del chart  # Frees its memory before the next chart is allocated.
        chart = _fill_chart(parse_input, sentence, limit)
        root = parse_input.find_root_node(sentence, chart)
    return chart, root


def _fill_chart(
    parse_input: ParseInput, sentence: EncodedSentence, leo_origin_limit: IntArray | None = None
) -> Chart:
    recognizer = Recognizer(
        parse_input.parser_tables, sentence, parse_input.budget, leo_origin_limit=leo_origin_limit
    )
    if recognizer.extend_chart(
        _MIN_CELLS_FOR_MIRROR + _MAX_LINEAR_CELLS_PER_TOKEN * sentence.length
    ):
        return recognizer.chart
    start_symbol = str(parse_input.binarized.symbols[sentence.first_root])
    if completable_symbols := _find_completable_symbols(parse_input, start_symbol):
        recognizer.restrict_completions(completable_symbols)
    return recognizer.fill_chart()


def _find_completable_symbols(parse_input: ParseInput, start_symbol: str) -> CsrMultimap | None:
    """Return the labels that the reversed parse predicts at each of its positions.

    Returns:
        None if that parse is not linear. Also None if the tokens are not a sentence, because the
        longest viable prefix does not depend on the tokens after it.
    """
    mirror_grammar = build_mirror_grammar(parse_input.source_grammar)
    mirror_input = ParseInput(mirror_grammar, parse_input.tokens[::-1], parse_input.budget)
    sentence = mirror_input.encode_tokens(mirror_input.get_root_labels(start_symbol))
    recognizer = Recognizer(mirror_input.parser_tables, sentence, parse_input.budget)
    is_finished = recognizer.extend_chart(_MAX_LINEAR_CELLS_PER_TOKEN * sentence.length)
    chart = recognizer.chart
    if not is_finished or mirror_input.find_root_node(sentence, chart) is None:
        return None
    mirror, label_by_symbol = mirror_input.binarized, parse_input.binarized.label_by_symbol
    labels = [EMPTY_PREFIX] * mirror.first_nonterminal  # Terminals are always completed.
    labels += [label_by_symbol[name] for name in mirror.symbols[mirror.first_nonterminal :]]
    predicted_symbols = chart.predictions.symbol[: chart.counters[PREDICTION_COUNT]]
    return CsrMultimap(chart.first_prediction, gather_values(labels, predicted_symbols))
