"""Earley's algorithm with lookahead and Leo's optimization, which fills a packed parse forest."""
