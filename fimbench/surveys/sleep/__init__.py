"""The Pittsburgh Sleep Quality Index (Buysse et al., Psychiatry Research 28, 1989)."""
