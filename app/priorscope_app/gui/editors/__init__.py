"""The sidebar and its widgets."""
