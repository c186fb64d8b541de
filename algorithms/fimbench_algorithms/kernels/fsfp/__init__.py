"""MaxFSFP's kernels, each of which imports only those before it.

rowsets    sets of rows as bits
index      which rows hold each item
state      what a search looks for, and remembers between steps
branches   the FSFP-tree's core nodes: a base's rows, split by the items that they have and lack
judge      the fuzzy conditions on a set, and bounds on its supersets
stored     the maximal sets so far
search     the pattern-aware search with probing
array      the FSFP-array
tree       the FSFP-tree below a core node
mining     the loop that takes each branch through these
"""
