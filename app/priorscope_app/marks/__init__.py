"""Marks and their layout, which the screen and every export draw alike."""
