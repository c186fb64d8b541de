# @package _global_
title: The MaxFSFP paper's experiments, redone
summary: paper
algo: [maxfsfp, pads, fpmax]
repeats: 2
repeat_under: 0.5
timeout: 8

# As in the paper: its sparse sets, three ranges each, and one minimum count for all algorithms,
# which is MaxFSFP's sigma. Our copy of the paper does not give the values, so these are ours.
sweeps:
  - {dataset: medical, algo.theta: [0.05, 0.1, 0.2], min_support: [2%, 0.5%, 0.1%]}
  - {dataset: discharges-6341, algo.theta: [0.02, 0.05, 0.1], min_support: [1%, 0.3%, 0.1%]}
  - {dataset: accidents-first2125, algo.theta: [0.7, 0.8, 0.9], min_support: [35%, 25%, 15%]}
  - dataset: pumsb_star-first4334-rebuilt
    algo.theta: [0.45, 0.55, 0.65]
    min_support: [35%, 25%, 15%]
  - {dataset: T10I4D100K, algo.theta: [0.03, 0.04, 0.06], min_support: [1%, 0.25%, 0.05%]}
  - dataset: T40I10D100K-first10000
    algo.theta: [0.1, 0.15, 0.2]
    min_support: [2%, 1%, 0.5%]
  # Generated here, so that there is a large set with no network too.
  - {dataset: T10I4D200K, algo.theta: 0.04, min_support: [1%, 0.25%, 0.05%]}

  # The two settings that Section 5.2 names.
  - {dataset: [medical, discharges-6341], algo: maxfsfp, algo.theta: 0.348, min_support: 5%}
  - {dataset: [medical, discharges-6341], algo: maxfsfp, algo.theta: 0.6, min_support: 15%}

  # The dense sets are in Table 3 only.
  - {dataset: [chess, mushroom, pumsb-first4334, connect], algo: auto, min_support: 95%}
