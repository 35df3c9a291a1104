"""Runs Frazil and its peers on the same data and cores, in turn. docs/performance.md has the method."""
