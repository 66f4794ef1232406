"""Output of the commands: streams, progress, JSON, diffs and reports."""
