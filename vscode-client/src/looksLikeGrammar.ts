/**
 * Distinguishes a grammar from the configuration files that share the extension `.cfg`.
 *
 * The rules are those of `skeleta.syntax.detection`, which is unavailable until a grammar has
 * started the server. Both are tested on `tests/syntax/detection_fixtures.json`.
 */

const MAX_SAMPLE_LINES = 200;
const MAX_SAMPLE_COLUMNS = 500;
const BINARY_SAMPLE_LENGTH = 8192;
const SUFFICIENT_REFERENCE_COUNT = 10;

const BLANK_OR_COMMENT = /^[\s\u200b]*(?:$|[#;]|\/\/|--(?!-?>))/;
const SECTION_HEADER = /^\[[^[\]]+\]\s*(?:$|[#;])/;
const PATH_OR_URL = /^(?:[~.]*\/[\p{L}\p{N}_]|\w+:\/\/)/u;

/** An optional weight or rule number, a left-hand side with optional features, and an arrow. */
const RULE =
  /^(?:[\d.,/eE[\]()-]+\s+(?!\s))?(?:<[^<>]*>|[^\s=]*?(?:\[[^\]]*\])?)\s*(?:-{1,3}>|[–—]>|::=|[→⟶⇒]|\|\|\|)/;
const ALTERNATIVE_OR_DECLARATION =
  /^(?:\|(?:\s|$)|%\s*start\s|%token\s|%%\s*$|Grammar with \d+ productions)/;

/** `1 name …`, and `name = …` with any of four operators. The groups are the name and the value. */
const WEIGHTED_DEFINITION = /^[\d.]+\s+([\p{L}\p{N}_-]+)(?!\S)(.*)/u;
const OPERATOR_DEFINITION = /^<?([\p{L}\p{N}_-]+)>?\s*(?:[:=←]|<-)(.*)/u;

/** A name that is not part of a path, a variable reference or a dotted name. */
const IDENTIFIER = /(?<![\p{L}\p{N}_$/.{-])[\p{L}\p{N}_-]+(?![\p{L}\p{N}_-]|[/.][\p{L}\p{N}_])/gu;

/**
 * Returns whether `text` is a grammar in any notation.
 *
 * Only the lines before the first INI section header are considered. Text with only comments and
 * blank lines counts as a grammar.
 */
export function looksLikeGrammar(text: string): boolean {
  if (text.slice(0, BINARY_SAMPLE_LENGTH).includes("\0")) return false;
  const codeLines = sampleCodeLines(text);
  const sectionIndex = codeLines.findIndex((line) => SECTION_HEADER.test(line));
  if (sectionIndex === 0) return false;
  const lines = sectionIndex === -1 ? codeLines : codeLines.slice(0, sectionIndex);
  return lines.filter(isGrammarLine).length * 4 >= lines.length || hasCrossReferences(lines);
}

/** Returns the first lines of `text`, truncated and unindented, without comments or continuations. */
export function sampleCodeLines(text: string): string[] {
  const codeLines: string[] = [];
  let isContinuation = false;
  for (const [fullLine] of text.matchAll(/[^\r\n]+/g)) {
    const line = fullLine.slice(0, MAX_SAMPLE_COLUMNS);
    if (BLANK_OR_COMMENT.test(line)) continue;
    if (!isContinuation) codeLines.push(line.trimStart());
    if (codeLines.length === MAX_SAMPLE_LINES) break;
    isContinuation = fullLine.endsWith("\\");
  }
  return codeLines;
}

function isGrammarLine(line: string): boolean {
  return ALTERNATIVE_OR_DECLARATION.test(line) || (RULE.test(line) && !PATH_OR_URL.test(line));
}

/** Returns whether `lines` are definitions that refer to each other, as settings seldom do. */
function hasCrossReferences(lines: string[]): boolean {
  const definitions = lines.flatMap((line) => {
    const [, name, value = ""] =
      WEIGHTED_DEFINITION.exec(line) ?? OPERATOR_DEFINITION.exec(line) ?? [];
    return name ? [{ name, identifiers: value.match(IDENTIFIER) ?? [] }] : [];
  });
  if (definitions.length * 2 < lines.length) return false;

  const names = new Set(definitions.map(({ name }) => name));
  const referenceCount = definitions.filter(({ identifiers }) =>
    identifiers.some((identifier) => names.has(identifier)),
  ).length;
  return referenceCount * 4 >= definitions.length || referenceCount >= SUFFICIENT_REFERENCE_COUNT;
}
