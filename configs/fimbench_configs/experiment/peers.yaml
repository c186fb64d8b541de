# @package _global_
title: fimbench beside the other miners
summary: leads
algo: [auto, pyfim-fpgrowth, pyfim-eclat, rusket]
task: frequent
measure: count
repeats: 1
timeout: 8  # only the best peer matters

sweeps:
  # Counting, where the best peer takes about a tenth of a second and where it takes seconds.
  - {dataset: chess, task: frequent, min_count: [1200, 500]}
  - {dataset: chess, task: closed, min_count: [1500, 800]}
  - {dataset: chess, task: maximal, min_count: [1400, 700]}
  - {dataset: connect, task: frequent, min_count: [35000, 8000]}
  - {dataset: connect, task: closed, min_count: [30000, 8000]}
  - {dataset: connect, task: maximal, min_count: [30000, 8000]}
  - {dataset: mushroom, task: frequent, min_count: [20, 1]}
  - {dataset: mushroom, task: closed, min_count: [100, 1]}
  - {dataset: mushroom, task: maximal, min_count: [50, 1]}
  - {dataset: accidents-first10000, task: frequent, min_count: [1800, 400]}
  - {dataset: accidents-first10000, task: closed, min_count: [2500, 1000]}
  - {dataset: accidents-first10000, task: maximal, min_count: [2000, 600]}
  - {dataset: retail, task: frequent, min_count: [30, 3]}
  - {dataset: retail, task: closed, min_count: [60, 2]}
  - {dataset: retail, task: maximal, min_count: [60, 2]}
  - {dataset: T10I4D100K, task: frequent, min_count: [300, 2]}
  - {dataset: T10I4D100K, task: closed, min_count: [300, 2]}
  - {dataset: T10I4D100K, task: maximal, min_count: [300, 2]}
  - {dataset: T40I10D100K-first10000, task: frequent, min_count: [100, 15]}
  - {dataset: T40I10D100K-first10000, task: closed, min_count: [150, 15]}
  - {dataset: T40I10D100K-first10000, task: maximal, min_count: [150, 15]}
  - {dataset: kosarak-first25000, task: frequent, min_count: [20, 16]}
  - {dataset: kosarak-first25000, task: closed, min_count: [15, 8]}
  - {dataset: kosarak-first25000, task: maximal, min_count: [20, 8]}
  - {dataset: T10I4D1M, min_count: 100, timeout: 20}
  - {dataset: T10I4D10M, min_count: 5000, timeout: 60}

  # With the results in hand.
  - {dataset: chess, task: frequent, min_count: 1600, measure: [memory, pandas]}
  - {dataset: chess, task: closed, min_count: 1400, measure: [memory, pandas]}
  - {dataset: chess, task: maximal, min_count: 1000, measure: [memory, pandas]}
  - {dataset: connect, task: frequent, min_count: 52000, measure: [memory, pandas]}
  - {dataset: connect, task: closed, min_count: 20000, measure: [memory, pandas]}
  - {dataset: connect, task: maximal, min_count: 15000, measure: [memory, pandas]}
  - {dataset: mushroom, task: frequent, min_count: 500, measure: [memory, pandas]}
  - {dataset: mushroom, task: closed, min_count: 1, measure: [memory, pandas]}
  - {dataset: mushroom, task: maximal, min_count: 1, measure: [memory, pandas]}
  - {dataset: accidents-first10000, task: frequent, min_count: 1800, measure: [memory, pandas]}
  - {dataset: accidents-first10000, task: closed, min_count: 2000, measure: [memory, pandas]}
  - {dataset: accidents-first10000, task: maximal, min_count: 1000, measure: [memory, pandas]}
  - {dataset: retail, task: frequent, min_count: 5, measure: [memory, pandas]}
  - {dataset: retail, task: closed, min_count: 3, measure: [memory, pandas]}
  - {dataset: retail, task: maximal, min_count: 3, measure: [memory, pandas]}
  - {dataset: T10I4D100K, task: frequent, min_count: 8, measure: [memory, pandas]}
  - {dataset: T10I4D100K, task: closed, min_count: 5, measure: [memory, pandas]}
  - {dataset: T10I4D100K, task: maximal, min_count: 5, measure: [memory, pandas]}
  - {dataset: T40I10D100K-first10000, task: frequent, min_count: 50, measure: [memory, pandas]}
  - {dataset: T40I10D100K-first10000, task: closed, min_count: 30, measure: [memory, pandas]}
  - {dataset: T40I10D100K-first10000, task: maximal, min_count: 30, measure: [memory, pandas]}
  - {dataset: kosarak-first25000, task: frequent, min_count: 30, measure: [memory, pandas]}
  - {dataset: kosarak-first25000, task: closed, min_count: 10, measure: [memory, pandas]}
  - {dataset: kosarak-first25000, task: maximal, min_count: 10, measure: [memory, pandas]}
  - {dataset: chess, min_count: 1600, measure: memory, algo: mlxtend}
  - {dataset: mushroom, min_count: 500, measure: memory, algo: mlxtend}

  # File to file, over ten million sets. Add native programs with programs=.
  - {dataset: chess, min_count: 1100, measure: file, algo: auto, timeout: 30}
  - {dataset: retail, min_count: 3, measure: file, algo: auto, timeout: 30}

  # At a count that nothing reaches, a peer only converts its input. That time is taken off.
  - dataset: [chess, connect, mushroom, accidents-first10000, retail, T10I4D100K,
      T40I10D100K-first10000, kosarak-first25000, T10I4D1M, T10I4D10M]
    algo: [pyfim-fpgrowth, pyfim-eclat]
    min_count: 1000000000
    timeout: 60

omit:
  - {algo: rusket, measure: count}  # it cannot count without making every set
  - {algo: rusket, task: [closed, maximal]}
  - {algo: [pyfim-fpgrowth, pyfim-eclat, rusket], measure: pandas}  # the same call as for memory
  - {algo: program, measure: [memory, pandas]}
