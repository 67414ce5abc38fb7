"""Scenes, lessons, tables and images on disk."""
