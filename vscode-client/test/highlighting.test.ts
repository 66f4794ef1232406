/** Tests the TextMate grammar with the tokenizer that VS Code uses. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const GRAMMAR_PATH = "language/cfg.tmLanguage.json";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const rawGrammar = textmate.parseRawGrammar(readFileSync(GRAMMAR_PATH, "utf8"), GRAMMAR_PATH);
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: () => Promise.resolve(rawGrammar),
}).loadGrammar("source.cfg-grammar");

const MARKER_BY_SCOPE: Record<string, string> = {
  "entity.name.type.definition.cfg": "D",
  "entity.name.type.cfg": "N",
  "string.quoted.terminal.cfg": "t",
  "string.unquoted.sentence.cfg": "s",
  "constant.numeric.weight.cfg": "w",
  "constant.numeric.expectation.cfg": "9",
  "constant.language.empty.cfg": "e",
  "entity.other.attribute-name.feature.cfg": "f",
  "constant.language.feature-value.cfg": "a",
  "keyword.control.feature-variable.cfg": "v",
  "string.other.term.cfg": "l",
  "comment.line.cfg": "c",
  "keyword.control.rule.cfg": "k",
  "keyword.control.start.cfg": "k",
  "keyword.control.example.cfg": "k",
  "keyword.other.suppression.cfg": "k",
};

/** Each case is a source line, followed by the expected scope marker of each of its characters. */
const CASES = String.raw`
S -> NP 'a|b' [0.5] | ε # why
D kk NN ttttt wwwww k e ccccc

S->A-B|"o'clock"
DkkNNNkttttttttt

<noun phrase> ::= <det> '#'
DDDDDDDDDDDDD kkk NNNNN ttt

E' → T E' | PRP$ (1/3)
DD k N NN k NNNN wwwww

0.5 S --> A 'b' \
www D kkk N ttt k

S[+FIN,A=[NUM=sg]] -> NP[A=?a, SEM=<\x.(?p -> Q)>] 'b'
D ffff f  fff aa   kk NN f vv  fff lllllvvlllllll  ttt

%start S
kkkkkk N

#NP> 2 : an 'owl'
kNNk 9   ssssssss

#S->NP VP
ccccccccc

#<a> ::= b
cccccccccc

# skeleta: ignore[cycle]
cckkkkkkkkkkkkkkkccccccc
`;

for (const testCase of CASES.trim().split("\n\n")) {
  const [line = "", expectedMarkers] = testCase.split("\n");
  test(`the TextMate grammar highlights ${line}`, () => {
    let markers = "";
    for (const { startIndex, endIndex, scopes } of grammar?.tokenizeLine(line, null).tokens ?? []) {
      const marker = MARKER_BY_SCOPE[scopes.at(-1) ?? ""] ?? " ";
      markers += marker.repeat(Math.min(endIndex, line.length) - startIndex);
    }
    assert.equal(markers, expectedMarkers);
  });
}
