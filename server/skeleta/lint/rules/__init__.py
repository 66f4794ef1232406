"""One module for each notation-independent diagnostic code. Each exports a `LintRule` as `RULE`."""
