# @package _global_
title: Apriori, TFP, FP-growth, FPMax* and MaxFSFP
algo: [apriori, tfp, fpgrowth, fpmax, maxfsfp]
repeats: 2
repeat_under: 1
timeout: 5

# MaxFSFP takes the threshold as its sigma.
sweeps:
  - {dataset: medical, algo.theta: 0.1, min_support: [2%, 0.5%, 0.1%]}
  - {dataset: mushroom, algo.theta: 0.5, min_support: [30%, 20%, 10%]}
  - {dataset: T10I4D200K, algo.theta: 0.02, min_support: [1%, 0.25%, 0.05%]}
