"""The export dialog's fields, one tab a file."""
