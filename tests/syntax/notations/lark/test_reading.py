"""Reading Lark grammars, compared with Lark."""

import csv
from pathlib import PurePath
from random import Random

import lark
import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.budget import UNLIMITED
from skeleta.errors import LimitError
from skeleta.lr.tables import compute_lalr_tables
from skeleta.syntax import format_document
from skeleta.syntax.parser_generator import build_generator_grammar
from tests.syntax import invariants
from tests.syntax.hosts.helpers import read_python
from tests.syntax.notations.lark.helpers import SAMPLE, is_accepted, is_accepted_by_lark, read_lark


def list_rules(document):
    return list(map(document.printer.format_rule, document.grammar.rules))


def list_errors(text, **options):
    return list(map(str, read_lark(text, **options).errors))


def test_reader_handles_templates_imports_and_directives():
    document = read_lark(SAMPLE)
    assert document.errors == ()
    assert list_rules(document)[: document.grammar.size.rules] == snapshot(
        [
            'start: "[" [_separated{value,","}] "]"',
            "start: pair~1..2",
            "value: NUMBER",
            "value: STRING",
            'value: "nil"i',
            "value: start",
            'pair: KEY ":" value? (";" | SEMICOLONS)',
            'value: "<" MARK ">"',
            '_separated{value,","}: value ("," value)*',
        ]
    )
    assert document.examples[0].words == ("12.5",)
    assert str(skeleta.parse(document, '[1, NIL, a7:"x";;]').parses[0].tree) == snapshot(
        '(start [ (_separated{value,","} (value 1) , (value NIL) , (value (start (pair a7 : (value "x") ;;)))) ])'
    )


INVALID_TEXTS = [
    'start: "a" (B\nB: "b"',
    "start: 'a'",
    'start: "a\nz: "b"',
    "start: /a(/",
    'start: ""',
    'start: A\nA: "a" A?',
    'start: A\nA: "a" start',
    'start: NUMBR\nNUMBER: "1"',
    'start: "a"\nstart: "b"',
    'start: "a"\nmyRule: "b"',
    'start: _a\n_a: "a" -> alias',
    'start: "a" -> one | "a" -> two',
    'start: [A] [A]\nA: "a"',
    'start: t{"a", "b"}\nt{x}: x',
    'start: "a"~3..2',
    'start: "a"\n%extend b: "b"',
    "start: A\n%import nothing.A",
    'start: "a"\n%ignore WS',
    'start: "a"\n%include b',
]


def test_error_messages():
    assert [list_errors(text) for text in INVALID_TEXTS] == snapshot(
        [
            ["1:12: error[syntax]: `(` is not closed"],
            ["1:8: error[syntax]: a string must be in double quotes"],
            ["1:8: error[syntax]: this string is not closed on its line"],
            [
                "1:8: error[syntax]: `/a(/` is not a valid terminal: missing ), unterminated subpattern"
            ],
            [
                '1:8: error[syntax]: `""` is not a valid terminal: it is empty: for an optional item, use `?`'
            ],
            ["2:1: error[syntax]: the terminal `A` contains itself: only a rule can be recursive"],
            ["2:8: error[syntax]: a terminal cannot contain a rule"],
            ["1:8: error[syntax]: the terminal `NUMBR` is not defined: did you mean `NUMBER`?"],
            ["2:1: error[syntax]: `start` is already defined: use `|`, `%extend` or `%override`"],
            [
                "2:1: error[syntax]: a rule's name must be all in lower case, and a terminal's in upper case"
            ],
            ["2:9: error[syntax]: `_a` is always inlined, so it cannot have an alias"],
            [
                '1:21: error[syntax]: Lark refuses `start: "a"`, which arises twice, with different aliases or different absent `[...]` items'
            ],
            [
                "1:8: error[syntax]: Lark refuses `start: A`, which arises twice, with different aliases or different absent `[...]` items"
            ],
            ["1:8: error[syntax]: `t` takes 1 argument, not 2"],
            ["1:11: error[syntax]: the minimum count, 3, exceeds the maximum, 2"],
            ["2:9: error[syntax]: `%extend` needs an earlier definition or import of `b`"],
            [
                "2:1: error[syntax]: there is no `nothing.lark` in Lark's library: a module next to this file starts with `.`"
            ],
            ["2:9: error[syntax]: the terminal `WS` is not defined"],
            [
                "2:1: error[syntax]: expected `%import`, `%ignore`, `%declare`, `%extend` or `%override`, not `%include`"
            ],
        ]
    )


@pytest.mark.parametrize("text", INVALID_TEXTS)
def test_lark_refuses_text_with_error(text):
    assert read_lark(text).errors
    with pytest.raises(Exception, match=r"\w"):
        lark.Lark(text)


def test_limits_are_errors():
    texts = [
        "start: " + "(" * 5_000 + '"a"' + ")" * 5_000,
        'start: "a"~99999999999',
        'start: t{"a"}\nt{x}: x | t{t{x}}',
        "start: A0\n" + "".join(f"A{i}: A{i + 1} A{i + 1}\n" for i in range(60)) + 'A60: "a"',
    ]
    assert [list_errors(text)[0] for text in texts] == snapshot(
        [
            "1:108: error[syntax]: the expression has 101 levels of nesting, and the limit is 100",
            "1:11: error[syntax]: the repetition has 99,999,999,999 copies, and the limit is 10,000",
            "2:11: error[syntax]: `t` has too many instances: the list of template instances has 50,505 characters, and the limit is 50,000",
            "42:1: error[syntax]: this terminal cannot be compiled: the terminal's regular expression has 1,048,576 characters, and the limit is 1,000,000",
        ]
    )
    with pytest.raises(LimitError, match="the expansion of this Lark grammar has"):
        skeleta.find_conflicts(read_lark("start: " + '"a"? ' * 40))


def test_relative_import_resolves_as_in_lark(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/sum.lark").write_text(
        'sum: _term ("+" _term)*\n_term: N\n%import .digit.N\n'
    )
    (tmp_path / "parts/digit.lark").write_text('N: "0".."9"\n')
    path = tmp_path / "main.lark"
    path.write_text('start: total\n%import .parts.sum.sum -> total\n%extend total: "-"\n')
    document, parser = skeleta.load(path), lark.Lark.open(path)
    assert (list_rules(document)[:4], skeleta.check(document)) == snapshot(
        (
            [
                "start: total",
                'total: "-"',
                'total: _parts__sum__term ("+" _parts__sum__term)*',
                "_parts__sum__term: parts__sum__N",
            ],
            [],
        )
    )
    invariants.check_document(document)
    for text in ("1+2", "-", "1+", "12"):
        assert is_accepted(document, text) == is_accepted_by_lark(parser, text)


def test_import_errors_are_reported_on_the_import(tmp_path):
    (tmp_path / "a.lark").write_text("start: b\n%import .b.b\n")
    (tmp_path / "b.lark").write_text("b: start\n%import .a.start\n")
    (tmp_path / "c.lark").write_text('c: "c"\nd: (\n')
    assert list(map(str, skeleta.load(tmp_path / "a.lark").errors)) == snapshot(
        ["2:1: error[syntax]: in `b.lark`, line 2: the import of `a.lark` is circular"]
    )
    text = "start: c e\n%import .c.c\n%import .missing.e"
    assert list_errors(text, path=PurePath(tmp_path / "main.lark")) == snapshot(
        [
            "2:1: error[syntax]: in `c.lark`, line 2: `(` is not closed",
            "3:1: error[syntax]: there is no `missing.lark` next to this file",
        ]
    )


@pytest.mark.parametrize(
    ("arguments", "missing_name"),
    [(', start="b"', "b"), ("", "start"), (', start="a"', None), (", **options", None)],
)
def test_undefined_start_rule_of_a_call_is_an_error(arguments, missing_name):
    document = read_python(f"""Lark('a: "x"'{arguments})""").get_document()
    message = (
        f'the start rule `{missing_name}` is not defined: define it, or pass `start="a"` to `Lark`'
    )
    assert [error.message for error in document.errors] == ([message] if missing_name else [])


def test_mutated_text_satisfies_invariants():
    random = Random(0)
    for _ in range(40):
        start, source = random.randrange(len(SAMPLE)), random.randrange(len(SAMPLE))
        inserted_text = SAMPLE[source : source + random.randrange(8)]
        mutated = SAMPLE[:start] + inserted_text + SAMPLE[start + random.randrange(8) :]
        invariants.check_document(read_lark(mutated))
        invariants.check_document(read_lark(SAMPLE[:start]))
        invariants.check_formatting(mutated, read_lark)


def iter_manifest_rows(corpus):
    with (corpus / "lark/manifest.tsv").open() as manifest:
        yield from csv.DictReader(manifest, delimiter="\t")


@pytest.mark.slow
def test_corpus_agrees_with_manifest(corpus):
    for row in iter_manifest_rows(corpus):
        path = corpus / "lark" / row["file"]
        if row["lark_loads"] == "no":
            assert skeleta.load(path).errors
            continue
        document = skeleta.load(path, start=row["start"])
        assert document.errors == ()
        assert document.reparse_text(format_document(document)).grammar == document.grammar
        grammar = build_generator_grammar(document).grammar
        counts = compute_lalr_tables(grammar, grammar.start, UNLIMITED).count_conflicts()
        expected = int(row["lalr_shift_reduce"]), bool(int(row["lalr_reduce_reduce"]))
        assert (counts[0], bool(counts[1])) == expected, path
