# @package usual
min_support: 1%
