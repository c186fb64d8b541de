"""Other people's miners as plugins, each called at its best, so that they can be compared."""
