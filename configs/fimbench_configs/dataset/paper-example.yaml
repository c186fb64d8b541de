# @package usual
min_count: 4
