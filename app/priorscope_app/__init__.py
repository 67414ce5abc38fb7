"""The Priorscope window and command line."""
