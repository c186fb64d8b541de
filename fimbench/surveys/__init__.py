"""Questionnaires: the factors of an outcome, and the Pittsburgh Sleep Quality Index.

A table's columns become `Cells`, and those become `Question`s with a few answers each. A `Target`
says which rows have the outcome, and `search` finds the sets of answers that go with it.
"""
