"""Marks to files."""
