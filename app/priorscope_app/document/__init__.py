"""The immutable Scene, the pure edits of it, and its file."""
