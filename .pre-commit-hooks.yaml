- id: skeleta-check
  name: skeleta check
  description: Report errors in context-free grammars, and run their example lines.
  entry: skeleta check --only-grammars
  language: python
  files: (?i)\.(cfg|pcfg|gr|fcfg|abnf|gbnf|y|yy|ypp|lark|py|pyw|ipynb)$
