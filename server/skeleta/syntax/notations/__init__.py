"""Grammar syntaxes. Each sub-package exports a `Notation` as `NOTATION`."""
