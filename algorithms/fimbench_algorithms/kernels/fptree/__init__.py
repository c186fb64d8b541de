"""The FP-tree (Han, Pei and Yin, 2000) over flat memory.

`layout` says how a tree is stored, `wide` and `narrow` are its two forms, `conditional` makes a
conditional tree from either form, and `root` builds the first tree from the data.
"""
