"""All that is particular to a prior in two or more dimensions."""
