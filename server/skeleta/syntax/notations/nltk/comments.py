"""Moving a comment to a line of its own."""

from skeleta.syntax.directives.examples import has_example_header

COMMENT_MARKER = "#"


def escape_example_header(comment: str) -> str:
    """Return `comment`, with a space after `#` if on its own line it would be an example."""
    text = comment.removeprefix(COMMENT_MARKER)
    return f"{COMMENT_MARKER} {text}" if text != comment and has_example_header(text) else comment
