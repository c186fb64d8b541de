"""Hydra configuration of the fimbench command."""
