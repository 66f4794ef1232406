/** Renders a message from the server: plain text, in which names are quoted in backticks. */

/** A name can contain a backtick, so a closing backtick must precede whitespace or punctuation. */
const QUOTED_NAME = /(?<![^\s(["“])`(.+?)`(?![^\s)\].,:;?!'’"”])/;

export function ServerMessage({ text }: { text: string }) {
  // `split` puts the captured names at the odd indices.
  const parts = text.split(QUOTED_NAME);
  return <>{parts.map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
}
