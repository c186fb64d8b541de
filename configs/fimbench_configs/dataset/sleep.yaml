# @package usual
task: factors
target: sleep_trouble=Yes
