"""The fast engine: one depth-first search, in which each node takes the cheapest of three forms."""
