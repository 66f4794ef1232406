"""Grammars and settings that several LSP tests use."""

NO_ANALYSES = {"minimize": False, "ambiguity": False, "ignore": ["redundant-rule"]}
ENTIRE_FILE = {"start": {"line": 0, "character": 0}, "end": {"line": 99_999, "character": 0}}
FORMATTING_OPTIONS = {"tabSize": 4, "insertSpaces": True}

REDUCIBLE_GRAMMAR = "S -> A 'x' | B 'y'\n# comment\nA -> 'a' | 'b'\nB -> 'a' | 'b'\n"

# The 30th token from the end is an `a`, so the learner needs 2^30 states and uses all its budget.
INTRACTABLE_GRAMMAR = (
    "Q30 -> Q29 'a' | Q29 'b'\nP -> P 'a' | P 'b' | 'a' | 'b'\nQ1 -> P 'a'\n"
    + "".join(f"Q{index} -> Q{index - 1} 'a' | Q{index - 1} 'b'\n" for index in range(2, 30))
)


def configure_client(client, **settings):
    client.notify("workspace/didChangeConfiguration", settings={"skeleta": settings})
