"""The level-wise search that Apriori and TFP share.

`table` holds the data, as distinct rows or as a P-tree table. `bitmaps` draws the part of it that
one branch of candidates needs, `families` stores a level, and `search` counts the next.
"""
