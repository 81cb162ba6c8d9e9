# What each part of AggMapNet+ contributes, on its development tasks: docs/aggmapnet-plus.md.
name: ablation
run:
  datasets: [cov_d, gut_crc, gut_ibd, gut_cirrhosis, panel_stad_grade]
  methods:
    - aggmapnet_plus
    - plus_random_layout
    - plus_one_map
    - plus_one_scaling
    - plus_no_augmentation
    - plus_networks_only
    - plus_linear_only

methods:
  plus_random_layout: {base: aggmapnet_plus, title: Plus on a random layout, layout: random}
  plus_one_map: {base: aggmapnet_plus, title: Plus on one map, params: {turn_maps: false}}
  plus_one_scaling:
    base: aggmapnet_plus
    title: Plus without root scaling
    params: {scalings: [clipped]}
  plus_no_augmentation:
    base: aggmapnet_plus
    title: Plus without mixup or noise
    params: {mixup: false, swap_noise: 0}
  plus_networks_only: {base: aggmapnet_plus, title: Plus without linear path, params: {paths: networks}}
  plus_linear_only: {base: aggmapnet_plus, title: Plus without networks, params: {paths: linear}}
