"""The fuzz targets: the invariants of each reader, its seed inputs, and fragments to insert."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tests.fuzz.invariants import (
    check_answers,
    check_bracketed_examples,
    check_grammar_file,
    check_host_file,
    check_treebank,
)
from tests.syntax import invariants
from tests.syntax.hosts.helpers import build_notebook
from tests.syntax.spellings import FRAGMENTS


class FuzzTarget(NamedTuple):
    check: Callable[[str], None]
    seeds: list[str]
    fragments: list[str]


def check_grammar(text):
    invariants.check_reading(text)
    invariants.check_formatting(text)
    invariants.check_converting(text)
    invariants.check_rewriting(text)
    invariants.check_incremental(text[: len(text) // 3] + text[len(text) // 2 :], text)


def add_fragments(fragments, words):
    return [*fragments, *words.split()]


OPERATORS = ["(", ")", "[", "]", "{", "}", "|", "*", "+", "?", '"', '""', "()", ",", "<", ">"]
BRACKETS = ["(", ")", "()", "[", "]", "\\(", "\\)", "\\ ", "#", ";", "'", '"', "S", "a", "(S a)"]
PYTHON_SEEDS = [
    'import nltk\ng = nltk.CFG.fromstring("""\n    S ->  A \'b\' | Bb  # c\n'
    "    A->'a'|'a'\n    #> a b\n\"\"\")\n",
    "from lark import Lark\nT = r'''start:  x+ /\\d/\nx : \"a\"\ny: z\n'''\n"
    'p = Lark(T, start="x", parser="lalr")\n',
    'A = "S ->  N\\n" \'N -> "\\x61"|\\\'b\\\'\\n\'\ng = CFG.fromstring(A + "U->N")\n',
    "def f():\n    return PCFG.fromstring([\"S -> 'a'  [0.5]\", \"S->'b' [0.2]\"])\n",
    'g = FeatureGrammar.fromstring(dedent("""\\\n  S ->  N[A=?x]\n  N[A=b]->\'n\'\n""").strip())\n',
    'g = CFG.fromstring("\\n".join(["S ->  A", f"A->\'{{\'"]))\n',
]
PYTHON_FRAGMENTS = add_fragments(
    [*OPERATORS, "if x:\n ", "lambda: ", '"""', "'"],
    r"# ; = += r f b t \n \r \x \u00e9 \N{DASH} \0 -> .strip() start= Lark( CFG.fromstring(",
)

TARGETS = {
    "grammars": FuzzTarget(
        check_grammar,
        [
            "%start S\nS -> A 'b' [0.5] | [0.5]\n#A> 1 : a\nA -> \"a\" \\\n  A [1]\n",
            "<s> ::= <a b> + c ; // d\n<a b> ::= e\n  | ( <s> ) ;\n",
            "S -> a S 0.5 # c\nS -> b 0.5\n",
            "1 S NP v\n0.5 NP 's\n",
            "S\n1. S -> Nuon 'S a:0.5 | lambda:0.5\n2. 'S -> 's b:1\n",
        ],
        FRAGMENTS,
    ),
    "examples": FuzzTarget(
        invariants.check_sentences,
        ["S -> 'a b' \"o'c d\" '' \"''\"\n 2 : 'a b' \"o'c d\" ''\n true : 1 : x\n"],
        FRAGMENTS,
    ),
    "operators": FuzzTarget(
        partial(check_grammar_file, "g.cfg"),
        [
            "%start S\nS -> A* ('b' | B)+  # c\nA -> 'a'? B \\\n  | 'c'\nB -> 'b'\n#> a b b\n",
            "<s> ::= <a> (',' <a>)* ';'? ; // c\n<a> ::= 'x'\n  | '(' <s> ')' ;\n",
            "S -> NP (PP) v+\nNP -> (d) n | NP PP*\nPP -> p NP\nU -> (u | u)\n",
        ],
        [*FRAGMENTS, *OPERATORS],
    ),
    "features": FuzzTarget(
        partial(check_grammar_file, "g.fcfg"),
        [
            "% start S\nS -> N[NUM=?n] V[NUM=?n]  # c\nN[NUM=sg] -> 'a' | 'b'\nV[NUM=pl] -> 'v'\n"
            "#> a v\n",
            "S[-I, SEM=<?v(?s)>]/?x -> N[A=(1)[B=3], F->(1)] \\\n V[L=[p, ?v]]/N[+W] |\nN -> 'n'\n",
            "N[W='a b', T=(?s + q), U={p, -1}, E={/}, C=V[], X=None, S=<\\x.f(x)>] -> \"n\"\n",
        ],
        add_fragments(OPERATORS, r"= / -> ?x (1) ->(1) ' # %start NUM sg *type* *slash* - <a> \x."),
    ),
    "lark": FuzzTarget(
        partial(check_grammar_file, "g.lark"),
        [
            '// c\n?start: "[" [_list{item, ","}] "]" -> array\n  // d\n  | item~1..2\n'
            'item.2: A | "nil"i  # e\n_list{x, s}: x (s x)*\nA: /[a-z]+/\n//> [a]\n',
            '!start: KEY ":" b? \\\n  (";" | M)\nb: N\n%extend b: "<"\nKEY.2: ("0".."9")+ N\n'
            "%declare M\n%import common (WS, INT)\n%import common.INT -> N\n%ignore WS\n",
            'start: a a | a\na: "x" | "x" |\nu: a\n%override u: "y"\n%ignore " "\n//a> x\n',
        ],
        add_fragments(
            [*OPERATORS, "\nb: ", "\nB: "],
            r": -> ~ ~2 .. . .2 ! _ / // /a*/ /(/ i %import %ignore %extend %override %declare"
            r" start a{b} \u12 //> common.",
        ),
    ),
    "bison": FuzzTarget(
        partial(check_grammar_file, "g.y"),
        [
            '%{ int x; %}\n%union { int v; }\n%token <v> N 300 "n"\n%type <v> e\n%start e\n%%\n'
            "e: N { $$ = '}'; } | e[l] { f(); } N ;\n%%\nint y;\n",
            "%token N\n%left '+' \"-\"\n%precedence U\n%expect 0\n%%\n// c\ns: %empty | s e '\\n'\n"
            "e: e '+' e /* d */\n | '+' e %prec U | N | error ;\n//e> N + N\n",
            "%define api.pure full\n%token A B\n%%\ns : a | b ;\na : A | A ;\nu : B ;\n",
        ],
        add_fragments(
            OPERATORS,
            ": ; ' /* */ // %% %{ %} %prec %empty %token %left %start %type %expect %dprec %merge"
            r" %nterm %code %?{ <*> _( [x] error 'a' '\x' 0x //> $1",
        ),
    ),
    "gbnf": FuzzTarget(
        partial(check_grammar_file, "g.gbnf"),
        [
            '# c\nroot ::= "[" ( item  # d\n  (","  item)* )? "]"\n'
            "item ::= [a-z\\]]{1,3} | \"\\n\"+ |\n  root\n#> [ab]\n#item> 1 : $'\\n'\n",
            'root ::= a "x" | .\na ::= b? root [^\\x00-\\u00ff]{2,} | ""\nb ::= "b" | "b"\n',
        ],
        add_fragments(OPERATORS, r"::= . - ^ # #> _ ! {0} {2} \x \U00110000 \ud800 <[1]> root $'"),
    ),
    "abnf": FuzzTarget(
        partial(check_grammar_file, "g.abnf"),
        [
            '  ; c\n  s = "[" [ item  ; d\n    *(","  ITEM) ] "]"\n  item = 1*3ALPHA / 1*%x0A\n'
            "  item =/ s / <prose>\n  ;> [ab]\n",
            's = %s"a" t / %d13.10 / %x30-39\r\nt = 2DIGIT / %b1 / %i"b" / %i"b"\r\nu = t\r\n',
        ],
        add_fragments([*OPERATORS, "\n "], "= =/ / ; ;> %x %d %s - . 2* *0 # FFFFFF D800 LWSP :="),
    ),
    "python": FuzzTarget(partial(check_host_file, "g.py"), PYTHON_SEEDS, PYTHON_FRAGMENTS),
    "notebook": FuzzTarget(
        partial(check_host_file, "g.ipynb"),
        [
            build_notebook(PYTHON_SEEDS[0], indent=None),
            build_notebook("T = 'S->A\\nA ->  \"é\"'", "%ls\nCFG.fromstring(T)", ensure_ascii=True),
            build_notebook(PYTHON_SEEDS[1], indent=None, splits_lines=False),
        ],
        add_fragments(PYTHON_FRAGMENTS, r'\" \\ \\n \ud83d "," null [] "source": "cells": %% !'),
    ),
    "bracketings": FuzzTarget(
        check_bracketed_examples,
        ["# c\n((the owl) hoots)\n[[a (b] []]\n(a\\ b \\( ())\n", "( (S (NP a) (VP (V b))) )\n"],
        BRACKETS,
    ),
    "answers": FuzzTarget(
        check_answers,
        [
            '{"version": 1, "steps": [{"kind": "gap", "answers": {"((a b) c)": true, "[d]": false}}'
            '], "names": {"(a b)": "NP"}, "start": "S"}'
        ],
        add_fragments(BRACKETS, r'{ } : , null true 1e999 \\ \n \t \ud800 \u0000 "x":[[[]]],'),
    ),
    "trees": FuzzTarget(
        check_treebank,
        [
            "# c\n( (S (NP a) (VP (V b) \\( (E ))) ) (p=0.5)\n",
            "*x*\n<S ID=1>\n(ROOT (S (NP-SBJ-1 (-NONE- *T*)) (VP=2 (V b(s)) (-LRB- ())))\n(())\n",
        ],
        [*BRACKETS, "-NONE-", "-1", "=", "|", "(p=1)", "TOP", "no parse", "(LRB ()", "</S>"],
    ),
}
