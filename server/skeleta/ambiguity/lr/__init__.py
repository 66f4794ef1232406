"""Methods that are based on the LALR(1) automaton and its conflicts."""
