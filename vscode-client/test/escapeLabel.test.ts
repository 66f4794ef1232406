import assert from "node:assert/strict";
import { test } from "node:test";
import { escapeLabel } from "../src/escapeLabel.ts";

test("escapeLabel inserts a word joiner into link and icon syntax only", () => {
  assert.equal(
    escapeLabel("[a](command:x) and $(bug) and f(x)"),
    "[a]\u2060(command:x) and $\u2060(bug) and f(x)",
  );
});
