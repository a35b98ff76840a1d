"""Reads the mapper's lines, sorted by key, and prints the output."""
