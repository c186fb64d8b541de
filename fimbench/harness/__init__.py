"""Measured runs: jobs become trials, each runs in a child process and leaves a record."""
