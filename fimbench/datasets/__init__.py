"""Data sets by name: downloaded, generated or embedded."""
