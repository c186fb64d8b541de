"""Compiled parts that algorithms share."""
