/** Decides without the server whether Python code passes a literal grammar to NLTK or Lark. */

const STRING_OR_COMMENT =
  /#.*|"""(?:[^\\]|\\[^])*?"""|'''(?:[^\\]|\\[^])*?'''|"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?/g;

/** A loader, whose class and call can be in different cells, and a rule in its notation. */
const LOADERS = [
  {
    name: /\b(?:P?CFG|FeatureGrammar)\b/,
    call: /\.\s*fromstring\s*\(/,
    rule: /->|→|::=/,
  },
  {
    name: /\blark\b/,
    call: /\bLark\s*\(|\bLark\s+as\b/,
    rule: /(?:^["']+|\n|\\n)[ \t]*[?!]?\w+(?:\.\d+)?[ \t]*:/,
  },
];

/** The end of a code fragment that precedes a docstring. */
const DOCSTRING_CONTEXT = /(?:^|:[ \t]*\r?\n)\s*[ru]?$/i;

export function mayEmbedGrammar(source: string): boolean {
  if (!source.includes("fromstring") && !source.includes("Lark")) return false;
  const strings: string[] = [];
  let code = "";
  let fragment = "";
  let offset = 0;
  for (const { 0: token, index } of source.matchAll(STRING_OR_COMMENT)) {
    fragment += source.slice(offset, index);
    offset = index + token.length;
    if (token.startsWith("#")) continue;
    const isFirstString = code === "";
    const isDocstring =
      (isFirstString || fragment.includes(":")) && DOCSTRING_CONTEXT.test(fragment.slice(-200));
    if (!isDocstring) strings.push(token);
    code += `${fragment}""`;
    fragment = "";
  }
  code += fragment + source.slice(offset);
  return LOADERS.some(
    ({ name, call, rule }) =>
      name.test(code) && call.test(code) && strings.some((text) => rule.test(text)),
  );
}
