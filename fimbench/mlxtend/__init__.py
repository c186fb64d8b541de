"""mlxtend's interface on fimbench's engine: put `fimbench.` before `mlxtend` in the import."""

from fimbench.mlxtend.frequent_patterns import apriori, association_rules, fpgrowth, fpmax, hmine
from fimbench.mlxtend.preprocessing import TransactionEncoder

__all__ = ["TransactionEncoder", "apriori", "association_rules", "fpgrowth", "fpmax", "hmine"]
