"""Error reporting and repair for a sentence that does not parse."""
