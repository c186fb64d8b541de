"""The algorithms that ship with fimbench. Each is a plugin, registered by entry point."""
