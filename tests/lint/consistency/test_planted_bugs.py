"""Plant bugs at random in real grammars, and check the lines on which they are reported."""

from itertools import product
from random import Random

import pytest

from skeleta import lint
from skeleta.budget import UNLIMITED
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.transform.duplicates import merge_duplicate_rules
from skeleta.grammar.transform.rename import rename_rule
from skeleta.grammar.transform.trim import trim_grammar
from skeleta.lint.consistency_analysis import CONSISTENCY_ANALYSIS
from skeleta.syntax import read

pytestmark = pytest.mark.slow

GRAMMAR_NAMES = [
    *(f"pl-{language}-0" for language in ("c", "java", "pascal", "sql")),
    *(f"real-{language}" for language in ("c", "csharp", "css", "go", "lua", "python", "sml")),
]
PLANTS_PER_GRAMMAR = 10
MIN_RECALL = 0.95


def read_grammar(corpus, name):
    text = (corpus / f"benchmark/{name}.cfg").read_text("utf-8")
    return merge_duplicate_rules(trim_grammar(read(text).grammar))


def write_document(grammar):
    """Return a document with one rule on each line, so that line `n` has the rule of index `n`."""
    lines = [f"{rule.lhs} -> {' '.join(map(str, rule.rhs))}" for rule in grammar.rules]
    document = read("\n".join([*lines, f"%start {grammar.start}"]))
    assert document.grammar == grammar
    return document


def list_diagnostics(document, code):
    *_, output = lint.iter_analysis_outputs(CONSISTENCY_ANALYSIS, document, UNLIMITED)
    return [diagnostic for diagnostic in output.diagnostics if diagnostic.code == code]


def list_inner_nonterminals(grammar, min_rule_count):
    return [
        name
        for name, indices in grammar.rule_indices_by_lhs.items()
        if len(indices) >= min_rule_count and name != grammar.start
    ]


def plant_dropped_rule(grammar, random):
    """Copy a nonterminal and up to two that it uses, drop a rule, and redirect one use."""
    name = random.choice(list_inner_nonterminals(grammar, 5))
    indices = grammar.rule_indices_by_lhs[name]
    dropped_index = random.choice(indices)
    children = [
        symbol
        for index in indices
        for symbol in grammar.rules[index].rhs
        if index != dropped_index and symbol in grammar.rule_indices_by_lhs
    ]
    copied_names = [name, *random.sample(children, min(len(children), random.randint(0, 2)))]
    pattern = random.choice(["{0}_2", "{0}_copy", "other_{0}", "Planted{1}"])
    renames = {old: pattern.format(old, number) for number, old in enumerate(copied_names)}
    rules = list(grammar.rules)
    uses = [index for index in index_symbol_uses(grammar)[name] if rules[index].lhs != name]
    use_index = random.choice(uses)
    rules[use_index] = rename_rule(rules[use_index], {name: renames[name]})
    rules += [
        rename_rule(rule, renames)
        for index, rule in enumerate(grammar.rules)
        if rule.lhs in renames and index != dropped_index
    ]
    return Grammar(grammar.start, tuple(rules)), renames[name], dropped_index


def plant_split(grammar, random):
    """Divide the rules of a nonterminal between two names, and allow both wherever it occurred."""
    name = random.choice(list_inner_nonterminals(grammar, 2))
    suffixes = random.choice(
        [("_sg", "_pl"), ("Sing", "Plur"), ("_masc", "_fem"), ("_NOM", "_ACC")]
    )
    members = [name + suffix for suffix in suffixes]
    indices = list(grammar.rule_indices_by_lhs[name])
    first_indices = random.sample(indices, random.randint(1, len(indices) - 1))
    retains_union = random.random() < 0.3
    rules = [Rule(name, (member,)) for member in members] if retains_union else []
    for index, (lhs, rhs, _) in enumerate(grammar.rules):
        new_lhs = members[index not in first_indices] if lhs == name else lhs
        choices = [members if symbol == name and not retains_union else [symbol] for symbol in rhs]
        rules += [Rule(new_lhs, symbols) for symbols in product(*choices)]
    return Grammar(grammar.start, tuple(rules)), members


def iter_plants(corpus, plant_bug):
    for name in GRAMMAR_NAMES:
        grammar, random = read_grammar(corpus, name), Random(name)
        for _ in range(PLANTS_PER_GRAMMAR):
            yield plant_bug(grammar, random)


def test_near_duplicate_reports_planted_dropped_rules(corpus):
    outcomes = []
    for grammar, copy, dropped_index in iter_plants(corpus, plant_dropped_rule):
        expected_lines = grammar.rule_indices_by_lhs[copy][0], dropped_index
        diagnostics = list_diagnostics(write_document(grammar), "near-duplicate")
        lines = [(item.span.line, item.related[0].span.line) for item in diagnostics]
        outcomes.append(expected_lines in lines)
    assert sum(outcomes) >= MIN_RECALL * len(outcomes)


def test_unenforced_distinction_reports_planted_splits(corpus):
    outcomes = []
    for grammar, members in iter_plants(corpus, plant_split):
        expected_lines = {grammar.rule_indices_by_lhs[name][0] for name in members}
        diagnostics = list_diagnostics(write_document(grammar), "unenforced-distinction")
        lines = [{item.span.line, item.related[0].span.line} for item in diagnostics]
        outcomes.append(lines == [expected_lines])
    assert sum(outcomes) >= MIN_RECALL * len(outcomes)


def test_unmodified_grammars_have_no_finding(corpus):
    findings = [
        (name, code)
        for name in GRAMMAR_NAMES
        for code in ("near-duplicate", "unenforced-distinction")
        for _ in list_diagnostics(write_document(read_grammar(corpus, name)), code)
    ]
    assert findings == []
