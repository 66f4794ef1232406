"""Times a Python parser: `python python_peer.py MODULE < job.json`. It does not import skeleta.

The job's symbols are integers, and those below `terminal_count` are terminals. The output lists,
for each sentence, the CPU seconds with the grammar loaded, and the answer: a tree count, a log
probability or null.
"""

import json
import math
import sys
from collections import defaultdict
from time import process_time

lazy import lark
lazy import nltk
lazy from genlm.grammar import CFG, Float, MaxPlus
lazy from genlm.grammar.parse.earley import Earley


def build_nltk_parser(job):
    """Return NLTK's Viterbi parser, or a chart parser that stops at the chart."""

    def convert_symbol(symbol_id):
        return str(symbol_id) if symbol_id < job["terminal_count"] else nltk.Nonterminal(symbol_id)

    start = convert_symbol(job["start"])
    rules = [
        (convert_symbol(lhs), list(map(convert_symbol, rhs)), weight)
        for lhs, rhs, weight in job["rules"]
    ]
    if job["query"] == "best":
        productions = [
            nltk.ProbabilisticProduction(lhs, rhs, prob=weight) for lhs, rhs, weight in rules
        ]
        viterbi_parser = nltk.ViterbiParser(nltk.PCFG(start, productions), max_time=None)
        return lambda words: next(viterbi_parser.parse(words)).logprob() * math.log(2)
    grammar = nltk.CFG(start, [nltk.Production(lhs, rhs) for lhs, rhs, _ in rules])
    # The left-corner parser is faster on natural language, but quadratic on a long expression.
    is_long = len(job["sentences"][0]) > 1000
    parser_class = nltk.EarleyChartParser if is_long else nltk.LeftCornerChartParser
    chart_parser = parser_class(grammar, max_time=None)

    def build_chart(words):
        chart_parser.chart_parse(words)

    return build_chart


def build_lark_parser(job):
    """Return Lark's Earley parser, which stops at the packed forest."""

    def format_symbol(symbol_id):
        return f"T{symbol_id}" if symbol_id < job["terminal_count"] else f"n{symbol_id}"

    class WordLexer(lark.lexer.Lexer):
        def __init__(self, _configuration):
            pass

        def lex(self, words):
            return (lark.Token(f"T{word}", word) for word in words)

    alternatives = defaultdict(list)
    for lhs, rhs, _ in job["rules"]:
        alternatives[format_symbol(lhs)].append(" ".join(map(format_symbol, rhs)))
    lines = [f"{name}: {' | '.join(rhs_list)}" for name, rhs_list in alternatives.items()]
    lines.append("%declare " + " ".join(map(format_symbol, range(job["terminal_count"]))))
    start = format_symbol(job["start"])
    parser = lark.Lark("\n".join(lines), start=start, lexer=WordLexer, ambiguity="forest")

    def build_forest(words):
        parser.parse(words)

    return build_forest


def build_genlm_parser(job):
    """Return genlm-grammar's Earley parser, for a count, a best score or a total probability."""
    is_viterbi = job["query"] == "best"
    is_total = job["query"] == "total"
    terminals = set(map(str, range(job["terminal_count"])))
    grammar = CFG(MaxPlus if is_viterbi else Float, str(job["start"]), terminals)
    for lhs, rhs, weight in job["rules"]:
        float_weight = weight if is_total else 1
        rule_weight = MaxPlus(math.log(weight)) if is_viterbi else float_weight
        grammar.add(rule_weight, str(lhs), *map(str, rhs))
    parser = Earley(grammar)

    def compute_weight(words):
        columns = list(parser.chart(()))
        for word in words:
            columns.append(parser.next_column(columns, word))
        weight = columns[-1].c_chart.get((0, parser.cfg.S), 0)
        if is_total:
            return math.log(weight)
        return float(weight.score if is_viterbi else weight)

    return compute_weight


def run_job(module_name, job):
    """Return the CPU seconds and the answer for each sentence of `job`."""
    builders = {"nltk": build_nltk_parser, "lark": build_lark_parser, "genlm": build_genlm_parser}
    parse_words = builders[module_name](job)
    results = []
    for sentence in job["sentences"]:
        words = list(map(str, sentence))
        start_time = process_time()
        answer = parse_words(words)
        results.append((process_time() - start_time, answer))
    return results


if __name__ == "__main__":
    print(json.dumps(run_job(sys.argv[1], json.load(sys.stdin))))
