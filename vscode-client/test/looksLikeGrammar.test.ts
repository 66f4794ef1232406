import assert from "node:assert/strict";
import { test } from "node:test";
import fixtures from "../../tests/syntax/detection_fixtures.json" with { type: "json" };
import { looksLikeGrammar } from "../src/looksLikeGrammar.ts";

for (const { name, text, is_grammar: expected } of fixtures) {
  test(`looksLikeGrammar returns ${String(expected)} for ${name}`, () => {
    assert.equal(looksLikeGrammar(text), expected);
  });
}
