"""Which copies and subsumed rules are findings, on small examples and on real grammars."""

from itertools import count
from random import Random
from statistics import median

import pytest

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar
from skeleta.grammar.transform.rename import rename_rule
from skeleta.minimization.findings import find_copies, find_subsumed_rules
from skeleta.minimization.passes.catalog import PassCatalog
from skeleta.minimization.scope import compute_scope
from skeleta.syntax import read
from tests.minimization.support import build_initial_state

REAL_GRAMMARS = [
    *(f"pl-{name}-0" for name in ("c", "java", "pascal", "sql")),
    *(f"real-{name}" for name in ("c", "csharp", "css", "elsa", "go", "lua", "pascal", "python")),
]


def list_copies(grammar):
    findings = find_copies(build_initial_state(grammar), UNLIMITED)
    return [list(finding.originals.items()) for finding in findings]


def plant_copied_block(grammar, random):
    """Copy a definition of several rules and up to 4 descendants, and redirect one use to it."""
    rules = list(grammar.rules)
    definitions = grammar.rule_indices_by_lhs
    top_names = [name for name, indices in definitions.items() if len(indices) > 1]
    block = [random.choice([name for name in top_names if name != grammar.start])]
    user = random.choice([rule for rule in rules if block[0] in rule.rhs and rule.lhs != block[0]])
    for _ in range(random.randint(0, 4)):
        symbols = [symbol for rule in rules if rule.lhs in block for symbol in rule.rhs]
        children = [name for name in symbols if name in definitions and name != user.lhs]
        if new_children := [name for name in children if name not in block]:
            block.append(random.choice(new_children))
    renames = {name: f"planted{index}" for index, name in enumerate(block)}
    # A new rule is the use, so that the original stays reachable.
    rhs = [renames[symbol] if symbol == block[0] else symbol for symbol in user.rhs]
    new_use = user._replace(rhs=(grammar.terminals[0], *rhs))
    copies = [rename_rule(rule, renames) for rule in rules if rule.lhs in block]
    return Grammar(grammar.start, (*rules, new_use, *copies)), set(renames.values())


@pytest.mark.parametrize(
    "text",
    [
        "S -> table '.' column\ntable -> 'NAME'\ncolumn -> 'NAME'",
        "S -> Select | Drop\nSelect -> 's' | 's' 'x'\nDrop -> 'd' | 'd' 'x'",
        "S -> tables ':' columns\ntables -> table | tables ',' table\n"
        "columns -> column | columns ',' column\ntable -> 'NAME'\ncolumn -> 'NAME'",
        "S -> expr ';'\nexpr -> atom | expr ',' atom\nargs -> atom | args ',' atom\n"
        "atom -> 'x' | '(' expr ')' | 'f' '(' args ')'",
        "S -> 'for' opt_expr ';'\nexpr -> atom | expr ',' atom\nargs -> atom | args ',' atom\n"
        "opt_expr -> | expr\nopt_args -> | args\natom -> 'x' | '(' expr ')' | 'f' '(' opt_args ')'",
        "expr -> comma\ncomma -> atom | comma 'COMMA' atom\nargs -> atom | args 'COMMA' atom\n"
        "atom -> 'x' | 'LPAREN' expr 'RPAREN' | 'f' 'LPAREN' args 'RPAREN'",
        "S -> method | operator\nmethod -> 'm' method_body\noperator -> 'o' operator_body\n"
        "method_body -> block | ';'\noperator_body -> block | ';'\nblock -> '{' '}'",
        "S -> statement | 'if' embedded_statement\nstatement -> block | ';'\n"
        "embedded_statement -> block | ';'\nblock -> '{' '}'",
        "file -> | statements\nstatements -> 'x' | statements '{' opt_statements '}'\n"
        "opt_statements -> | statements",
    ],
    ids=[
        "role names",
        "alternatives",
        "lists of role names",
        "comma operator",
        "option of the comma operator",
        "comma operator below a unit rule",
        "named after the context",
        "qualified name",
        "start symbol",
    ],
)
def test_design_is_no_finding(text):
    assert list_copies(read(text).grammar) == []


@pytest.mark.parametrize(
    ("copy", "rules"),
    [
        ("method_body2", "block | ';'"),
        ("operator_body_copy", "block | ';'"),
        ("suite", "block | ';'"),
        ("operator_body", "'pass' | ';'"),
        ("operator_body", "block | ';' | '=' block | '=' '>' block"),
    ],
    ids=["number", "copy marker", "synonym", "list of words", "long"],
)
def test_copy_without_evidence_of_design_is_a_finding(copy, rules):
    text = (
        f"S -> method | operator | block\nmethod -> 'm' method_body\noperator -> 'o' {copy}\n"
        f"method_body -> {rules}\n{copy} -> {rules}\nblock -> '{{' '}}'"
    )
    assert list_copies(read(text).grammar) == [[(copy, "method_body")]]


@pytest.mark.parametrize(
    ("text", "expected_count"),
    [
        ("type -> array | record | 'int'\narray -> 'NAME'\nrecord -> 'NAME'", 0),
        ("type -> array | record | 'int'\narray -> 'NAME' | '[' ']'\nrecord -> 'NAME'", 1),
    ],
)
def test_equal_role_names_under_one_parent_are_not_subsumed_rules(text, expected_count):
    grammar = read(text).grammar
    scope = compute_scope(grammar, [grammar.start])
    findings = find_subsumed_rules(scope, PassCatalog(is_weighted=False), UNLIMITED)
    assert len(findings) == expected_count


def test_dependent_copies_are_one_finding_with_the_outermost_first():
    text = (
        "S -> Items '.' | Things '!' | Yes Okay\n"
        "Items -> Item | Items 'and' Item\nItem -> One 'tea' | 'teas'\nOne -> 'a'\n"
        "Single -> 'a'\nThing -> Single 'tea' | 'teas'\nThings -> Thing | Things 'and' Thing\n"
        "Yes -> 'y' | 'yes'\nOkay -> 'y' | 'yes'\n"
    )
    assert list_copies(read(text).grammar) == [
        [("Things", "Items"), ("Thing", "Item"), ("Single", "One")],
        [("Okay", "Yes")],
    ]


def test_alternatives_with_one_affix_are_one_finding():
    text = "S -> 'a' Top | 'b' Inner\nTop -> log | mail | user\nInner -> in_log | in_mail | user2\n"
    for name in ("log", "in_log", "mail", "in_mail", "user", "user2"):
        word = name.removeprefix("in_").removesuffix("2")
        text += f"{name} -> '{word}' 'on' | '{word}' 'off'\n"
    assert sorted(list_copies(read(text + "Top -> 'end'").grammar)) == [
        [("in_log", "log"), ("in_mail", "mail")],
        [("user2", "user")],
    ]


def test_finding_leaves_role_name_that_is_used_elsewhere():
    text = (
        "S -> A B column\nA -> table 'x' | 'y' | 'z'\nB -> column 'x' | 'y' | 'z'\n"
        "table -> 'NAME'\ncolumn -> 'NAME'\n"
    )
    assert list_copies(read(text).grammar) == [[("B", "A")]]


def test_name_that_extends_another_is_the_copy():
    text = "S -> sign2 sign\nsign2 -> '+' | '-'\nsign -> '+' | '-'\n"
    assert list_copies(read(text).grammar) == [[("sign2", "sign")]]


@pytest.mark.slow
def test_real_grammars_have_few_findings(corpus):
    counts = []
    for name in REAL_GRAMMARS:
        grammar = read((corpus / f"benchmark/{name}.cfg").read_text()).grammar
        scope = compute_scope(grammar, [grammar.start])
        subsumed = find_subsumed_rules(scope, PassCatalog(is_weighted=False), UNLIMITED)
        counts.append(len(list_copies(grammar)) + len(subsumed))
    assert median(counts) <= 3
    assert max(counts) <= 8


@pytest.mark.slow
def test_planted_blocks_are_reported_once_at_the_copy(corpus):
    trial_count = 20
    reported_count = 0
    for name in REAL_GRAMMARS:
        grammar = read((corpus / f"benchmark/{name}.cfg").read_text()).grammar
        grammar = build_initial_state(grammar).grammar
        random = Random(name)
        for _ in range(trial_count):
            planted, names = plant_copied_block(grammar, random)
            findings = [dict(pairs) for pairs in list_copies(planted)]
            matches = [finding for finding in findings if not names.isdisjoint(finding)]
            reported_count += len(matches) == 1 and names <= matches[0].keys()
    assert reported_count >= 0.95 * trial_count * len(REAL_GRAMMARS)


def test_copied_chain_takes_linear_number_of_steps():
    length = 300
    lines = ["S -> 'p' A0 'q' B0"]
    for prefix in "AB":
        lines += [f"{prefix}{index} -> 'x' {prefix}{index + 1}" for index in range(length)]
        lines.append(f"{prefix}{length} -> 'a' | 'b'")
    state = build_initial_state(read("\n".join(lines)).grammar)
    clock = count()  # Each poll of the budget advances it.
    [finding] = find_copies(state, Budget(10**9, clock=clock.__next__))
    assert finding.originals == {f"B{index}": f"A{index}" for index in range(length + 1)}
    assert length < next(clock) < 50 * length
