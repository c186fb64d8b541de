"""The compiled parts of rule mining."""
