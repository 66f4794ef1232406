/**
 * Escapes `text` so that a notification or label displays it literally.
 *
 * VS Code renders `[a](command:b)` as a link and `$(a)` as an icon, and a grammar can contain
 * either. The two have no common escape syntax, so U+2060 WORD JOINER, which is invisible, is
 * inserted before the opening parenthesis.
 */
export function escapeLabel(text: string): string {
  return text.replace(/([\]$])\(/g, "$1\u2060(");
}
