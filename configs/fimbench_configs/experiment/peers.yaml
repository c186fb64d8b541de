# @package _global_
title: fimbench beside the other miners
summary: leads
algo: [auto, pyfim-fpgrowth, pyfim-eclat]
measure: count
repeats: 1
timeout: 10

sweeps:
  # Counting: a count at which the best peer takes about a tenth of a second, and one of seconds.
  - {dataset: chess, task: frequent, min_count: [1200, 550]}
  - {dataset: chess, task: closed, min_count: [1400, 800]}
  - {dataset: chess, task: maximal, min_count: [1400, 700]}
  - {dataset: chess, task: frequent, min_count: 1600, measure: memory, algo: [auto, pyfim-fpgrowth, pyfim-eclat, rusket]}
  - {dataset: chess, task: frequent, min_count: 1600, measure: pandas, algo: auto}
  - {dataset: chess, task: frequent, min_count: 1600, measure: file, algo: auto}
  - {dataset: chess, min_count: 1000000000, algo: [pyfim-fpgrowth, pyfim-eclat]}
