"""Passes over the hyperedges of a filled chart: inside and outside weights, and exact counts."""
