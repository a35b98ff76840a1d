"""Reads input lines, and prints lines of a key, a tab and a value."""
