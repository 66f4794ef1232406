import assert from "node:assert/strict";
import { test } from "node:test";
import { mayEmbedGrammar } from "../src/embedded/mayEmbedGrammar.ts";

const CASES: [source: string, expected: boolean][] = [
  ['g = nltk.CFG.fromstring("""\nS -> \'a\'\n""")', true],
  ["from nltk import PCFG as P\ntext = r'S -> A [1]'  # it's\nP.fromstring(text)", true],
  ["if x:\n  CFG.fromstring(\n    'S -> A'\n  )", true],
  ["from lark import Lark\nLark('''\n  ?start: A\n''')", true],
  ["import lark\nlark.Lark('start: A')", true],
  ["def f() -> int:\n  return np.fromstring('1 -> 2')", false],
  ["from nltk import CFG, Tree\nprint('a -> b')", false],
  ["def f(path) -> CFG:\n  '''Reads S -> A.'''\n  return CFG.fromstring(open(path).read())", false],
  ["# CFG.fromstring('S -> A')", false],
  ["x = \"CFG.fromstring('S -> A')\"", false],
  ["from pylark import Lark\nLark(app='id: 1')", false],
  ["from lark import Lark\nLark.open('calc.lark')", false],
];

for (const [source, expected] of CASES) {
  void test(`mayEmbedGrammar returns ${expected} for ${JSON.stringify(source)}`, () => {
    assert.equal(mayEmbedGrammar(source), expected);
  });
}
