"""Stage 4, verification: checks of a transformation that are independent of the pass behind it."""
