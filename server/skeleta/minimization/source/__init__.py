"""Stage 5, edits: minimization of a `Document`, with text edits and messages in its notation."""
