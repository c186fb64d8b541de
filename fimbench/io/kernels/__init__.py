"""The compiled loops of reading and writing."""
