"""Association rules: finding, measuring, ranking and applying them."""
