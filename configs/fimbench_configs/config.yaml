# The command's own options. All others pass to the library by name.
defaults:
  - _self_
  - dataset: null
  - experiment: null

algo: auto
dataset: null
task: null          # the algorithm's first
out: null
show: 10            # rows to print
track: null         # by default, only catalogue runs and sweeps are kept
mlflow: true
results: results
cluster: null
timeout: null
memory_limit: null  # most of what is free

measure: memory
repeats: 3
repeat_under: null  # seconds; a slower trial runs once
programs: []        # FIMI-style programs to run beside the algorithms

title: null
summary: curves     # or paper, or leads
sweeps: []          # grids of options; what they leave out comes from the top level
omit: []            # combinations to leave out

# What is different in a sweep.
in_sweeps:
  threads: 1
  timeout: 300

# A data set's usual question, for when the user gives none.
usual: {}
