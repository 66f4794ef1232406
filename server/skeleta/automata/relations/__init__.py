"""Simulation and bisimulation relations between the nonterminals of one grammar."""
